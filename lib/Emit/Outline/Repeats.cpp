// The places where a sequence may start are sorted by their first letter, those
// that agree by their second, and so on. Each run of equal ones is a candidate.
// The candidates are then taken greedily, and one that has lost places to a
// better one waits for its new turn. Lengths and turns are limited, so the time
// is O(n log n).

#include "Emit/Outline/Repeats.h"

#include <algorithm>
#include <queue>

namespace dagsel::outline {
namespace {

constexpr uint8_t MaxLength = 48, MaxTurns = 6;

/// A range of the sorted places, which agree in `Length` letters.
struct Candidate {
  int64_t Saving = 0;
  uint32_t First = 0, End = 0;
  uint16_t Bytes = 0;
  uint8_t Length = 0, NumTurns = 0;
  bool NeedsReturn = false;

  auto operator<=>(const Candidate &) const = default;
};

class RepeatFinder {
public:
  explicit RepeatFinder(llvm::ArrayRef<Letter> Text)
      : Text(Text), IsTaken(Text.size()) {}

  std::vector<Repeat> run() {
    for (uint32_t At = 0; At != Text.size(); ++At)
      if (Text[At].Id != 0 && Text[At].MayFollowJump && !Text[At].IsBound)
        Places.push_back(At);
    std::vector<Candidate> Worklist{
        {.End = static_cast<uint32_t>(Places.size())}};
    while (!Worklist.empty()) {
      Candidate Next = Worklist.back();
      Worklist.pop_back();
      lengthen(Next, Worklist);
    }

    std::vector<Repeat> Chosen;
    while (!Queue.empty()) {
      Candidate Best = Queue.top();
      Queue.pop();
      std::vector<uint32_t> Starts = findFreePlaces(Best);
      Best.Saving = getSaving(Best, Starts.size());
      if (Best.Saving <= 0)
        continue;
      if (!Queue.empty() && Best.Saving < Queue.top().Saving &&
          ++Best.NumTurns != MaxTurns) {
        Queue.push(Best);
        continue;
      }
      for (uint32_t Start : Starts)
        std::fill_n(IsTaken.begin() + Start, Best.Length, true);
      Chosen.push_back({Best.Length, std::move(Starts)});
    }
    return Chosen;
  }

private:
  const Letter &getLast(const Candidate &C) const {
    return Text[Places[C.First] + C.Length - 1];
  }

  int64_t getSaving(const Candidate &C, int64_t NumPlaces) const {
    const Letter &Last = getLast(C);
    int64_t Function = C.Bytes + Last.Overhead +
                       (Last.Role == Letter::Plain ? Last.ReturnSize : 0);
    return NumPlaces * (C.Bytes - Last.CallSize) - Function;
  }

  void lengthen(Candidate Short, std::vector<Candidate> &Worklist) {
    auto GetKey = [&](uint32_t At) {
      return std::pair(Text[At + Short.Length].Id, At);
    };
    std::ranges::sort(Places.begin() + Short.First, Places.begin() + Short.End,
                      {}, GetKey);
    for (uint32_t First = Short.First, End = 0; First != Short.End;
         First = End) {
      const Letter &Added = Text[Places[First] + Short.Length];
      for (End = First + 1;
           End != Short.End && GetKey(Places[End]).first == Added.Id;)
        ++End;
      if (Added.Id == 0 || End - First < 2)
        continue;
      Candidate Long = Short;
      Long.First = First;
      Long.End = End;
      Long.Bytes += Added.Size;
      Long.NeedsReturn |= Added.Role == Letter::OnlyInTail;
      ++Long.Length;
      Long.Saving = getSaving(Long, End - First);
      if (Long.Saving > 0 &&
          (!Long.NeedsReturn || Added.Role == Letter::Return))
        Queue.push(Long);
      if (Added.Role < Letter::Call && Long.Length != MaxLength)
        Worklist.push_back(Long);
    }
  }

  std::vector<uint32_t> findFreePlaces(const Candidate &C) const {
    std::vector<uint32_t> Starts(Places.begin() + C.First,
                                 Places.begin() + C.End);
    std::ranges::sort(Starts);
    bool IsCalled = getLast(C).Role != Letter::Return;
    size_t NumFree = 0;
    for (uint32_t Start : Starts) {
      uint32_t End = Start + C.Length;
      if ((IsCalled && !Text[Start].MayFollowCall) || Text[End].IsBound ||
          (NumFree != 0 && Starts[NumFree - 1] + C.Length > Start) ||
          llvm::is_contained(llvm::ArrayRef(IsTaken).slice(Start, C.Length), 1))
        continue;
      Starts[NumFree++] = Start;
    }
    Starts.resize(NumFree);
    return Starts;
  }

  llvm::ArrayRef<Letter> Text;
  std::vector<uint8_t> IsTaken;
  std::vector<uint32_t> Places;
  std::priority_queue<Candidate> Queue;
};

} // namespace

std::vector<Repeat> findRepeats(llvm::ArrayRef<Letter> Text) {
  return RepeatFinder(Text).run();
}

} // namespace dagsel::outline
