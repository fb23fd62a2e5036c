// How modules find each other by name. A module can be bound only to those that
// were loaded before it, so the counts that keep them alive form no cycle.

#include "dagsel/JIT/Image.h"

namespace dagsel::jit {

Image *Namespace::findDefiner(llvm::StringRef Name) const {
  Image *Found = Definers.lookup(Name);
  return Found && Found->HasStarted ? Found : nullptr;
}

Image::Image(const embed::JITNamespace *Joined)
    : Names(Joined ? Joined->Self : nullptr) {}

std::optional<Export> Image::bind(llvm::StringRef Name) {
  if (!Names)
    return std::nullopt;
  std::lock_guard Lock(Names->Mutex);
  Image *Definer = Names->findDefiner(Name);
  if (!Definer)
    return std::nullopt;
  if (Held.empty() || Held.back() != Definer) {
    ++Definer->Holders;
    Held.push_back(Definer);
  }
  return Definer->Exports.lookup(Name);
}

llvm::Error Image::claimNames() {
  if (!Names)
    return llvm::Error::success();
  std::lock_guard Lock(Names->Mutex);
  for (const auto &Each : Exports)
    if (!Each.second.IsHidden &&
        !Names->Definers.try_emplace(Each.first(), this).second &&
        !Each.second.IsWeak)
      return llvm::createStringError(
          "the symbol '" + Each.first() +
          "' is defined by another module of the namespace");
  return llvm::Error::success();
}

void Image::withdrawNames() {
  std::shared_ptr<Namespace> Left = std::move(Names);
  if (!Left)
    return;
  std::lock_guard Lock(Left->Mutex);
  for (const auto &Each : Exports)
    if (auto Found = Left->Definers.find(Each.first());
        Found != Left->Definers.end() && Found->second == this)
      Left->Definers.erase(Found);
}

} // namespace dagsel::jit

namespace dagsel::embed {

JITNamespace::JITNamespace() : Self(std::make_shared<jit::Namespace>()) {}

void *JITNamespace::lookup(std::string_view Name) const {
  std::lock_guard Lock(Self->Mutex);
  const jit::Image *Definer = Self->findDefiner(Name);
  return Definer ? Definer->Exports.lookup(Name).locate() : nullptr;
}

bool JITNamespace::redirect(std::string_view Name, const void *Target) const {
  std::string Cell = jit::getTargetName(Name);
  std::lock_guard Lock(Self->Mutex);
  const jit::Image *Definer = Self->findDefiner(Cell);
  return Definer && Definer->Exports.lookup(Cell).redirect(Target);
}

} // namespace dagsel::embed
