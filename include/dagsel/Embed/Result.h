// What a step that can fail returns.
#pragma once

#include <optional>
#include <string>
#include <utility>

namespace dagsel::embed {

/// A value, or a message that says why there is none.
template <typename T> class [[nodiscard]] Result {
public:
  Result(T Made) : Held(std::move(Made)) {}
  static Result failure(std::string Reason) { return {{}, std::move(Reason)}; }

  explicit operator bool() const { return Held.has_value(); }
  /// Only if there is a value.
  T &operator*() { return *Held; }
  T *operator->() { return &*Held; }
  /// Empty if there is a value.
  const std::string &error() const { return Message; }

private:
  Result(std::optional<T> Held, std::string Message)
      : Held(std::move(Held)), Message(std::move(Message)) {}

  std::optional<T> Held;
  std::string Message;
};

} // namespace dagsel::embed
