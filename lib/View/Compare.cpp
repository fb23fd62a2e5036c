// Within a block, the lines that pair up are a longest common subsequence. That
// takes quadratic time, so a long block is done in halves.

#include "dagsel/View/Compare.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

/// Leaves the digits out of `t12` and `%12`.
std::string dropNumbers(StringRef Text) {
  std::string Plain;
  for (size_t I = 0; I != Text.size(); ++I) {
    Plain += Text[I];
    bool StartsWord = I == 0 || StringRef(" (,").contains(Text[I - 1]);
    if (StartsWord && (Text[I] == 't' || Text[I] == '%'))
      I += Text.drop_front(I + 1).take_while(llvm::isDigit).size();
  }
  return Plain;
}

class Aligner {
public:
  std::vector<Row> run(const View &Left, const View &Right);

private:
  /// Lines that read alike have the same key.
  struct KeyedLine {
    uint32_t Number, Key;
  };
  using Lines = std::vector<KeyedLine>;
  struct Parts {
    Lines Head, Tail;
    std::vector<Lines> OfBlock;
  };

  Parts cut(const View &V);
  void align(ArrayRef<KeyedLine> A, ArrayRef<KeyedLine> B);
  void addDifferent(ArrayRef<KeyedLine> A, ArrayRef<KeyedLine> B);

  llvm::StringMap<uint32_t> Keys;
  std::vector<Row> Rows;
};

Aligner::Parts Aligner::cut(const View &V) {
  Parts Made{{}, {}, std::vector<Lines>(V.Blocks.size())};
  std::vector<bool> Shown = V.getShownLines();
  bool HasNumbers = V.Stage >= Built && V.Stage <= Selected, IsPastHead = false;
  for (auto [Number, Each] : llvm::enumerate(V.Lines)) {
    IsPastHead |= Each.Block != None;
    if (!Shown[Number])
      continue;
    std::string Text = HasNumbers ? dropNumbers(Each.Text) : Each.Text;
    Lines &Outside = IsPastHead ? Made.Tail : Made.Head;
    (Each.Block == None ? Outside : Made.OfBlock[Each.Block])
        .push_back({static_cast<uint32_t>(Number),
                    Keys.try_emplace(Text, Keys.size()).first->second});
  }
  return Made;
}

void Aligner::addDifferent(ArrayRef<KeyedLine> A, ArrayRef<KeyedLine> B) {
  for (size_t I = 0; I < std::max(A.size(), B.size()); ++I)
    Rows.push_back(
        {I < A.size() ? A[I].Number : None, I < B.size() ? B[I].Number : None});
}

void Aligner::align(ArrayRef<KeyedLine> A, ArrayRef<KeyedLine> B) {
  constexpr size_t MaxCells = 1 << 22;
  if (A.size() * B.size() > MaxCells) {
    align(A.take_front(A.size() / 2), B.take_front(B.size() / 2));
    return align(A.drop_front(A.size() / 2), B.drop_front(B.size() / 2));
  }
  // How many lines pair up from there on.
  std::vector<uint16_t> Table((A.size() + 1) * (B.size() + 1));
  auto Best = [&](size_t I, size_t J) -> uint16_t & {
    return Table[I * (B.size() + 1) + J];
  };
  for (size_t I = A.size(); I-- != 0;)
    for (size_t J = B.size(); J-- != 0;)
      Best(I, J) = A[I].Key == B[J].Key
                       ? Best(I + 1, J + 1) + 1
                       : std::max(Best(I + 1, J), Best(I, J + 1));
  size_t DoneA = 0, DoneB = 0;
  for (size_t I = 0, J = 0; I != A.size() && J != B.size();) {
    if (A[I].Key != B[J].Key) {
      ++(Best(I + 1, J) >= Best(I, J + 1) ? I : J);
      continue;
    }
    addDifferent(A.slice(DoneA, I - DoneA), B.slice(DoneB, J - DoneB));
    Rows.push_back({A[I].Number, B[J].Number, true});
    DoneA = ++I;
    DoneB = ++J;
  }
  addDifferent(A.drop_front(DoneA), B.drop_front(DoneB));
}

std::vector<Row> Aligner::run(const View &Left, const View &Right) {
  Parts A = cut(Left), B = cut(Right);
  llvm::StringMap<size_t> InLeft;
  for (auto [Position, Each] : llvm::enumerate(Left.Blocks))
    InLeft[Each.Name] = Position;
  // A block that only the right has stays behind the one that it follows there.
  std::vector<ArrayRef<KeyedLine>> Partners(Left.Blocks.size());
  std::vector<Lines> Before(Left.Blocks.size() + 1);
  size_t Place = 0;
  for (auto [Each, Own] : llvm::zip(Right.Blocks, B.OfBlock)) {
    if (auto Found = InLeft.find(Each.Name); Found != InLeft.end()) {
      Partners[Found->second] = Own;
      Place = Found->second + 1;
    } else {
      llvm::append_range(Before[Place], Own);
    }
  }

  align(A.Head, B.Head);
  for (size_t I = 0; I != Partners.size(); ++I) {
    addDifferent({}, Before[I]);
    align(A.OfBlock[I], Partners[I]);
  }
  addDifferent({}, Before.back());
  align(A.Tail, B.Tail);
  return std::move(Rows);
}

} // namespace

std::vector<Row> alignLines(const View &Left, const View &Right) {
  return Aligner().run(Left, Right);
}

void writeSideBySide(llvm::raw_ostream &OS, const View &Left, const View &Right,
                     StringRef LeftTitle, StringRef RightTitle) {
  // A longer line pushes only its own partner aside.
  constexpr size_t MaxWidth = 64;
  std::vector<Row> Rows = alignLines(Left, Right);
  auto GetText = [](const View &V, uint32_t Number) {
    return Number == None ? StringRef() : StringRef(V.Lines[Number].Text);
  };
  size_t Width = LeftTitle.size();
  for (const Row &Each : Rows)
    if (size_t Length = GetText(Left, Each.Left).size(); Length <= MaxWidth)
      Width = std::max(Width, Length);
  OS << llvm::left_justify(LeftTitle, Width) << "   " << RightTitle << '\n';
  for (const Row &Each : Rows) {
    char Mark = Each.IsSame ? ' ' : '|';
    if (Each.Left == None || Each.Right == None)
      Mark = Each.Left == None ? '>' : '<';
    OS << llvm::left_justify(GetText(Left, Each.Left), Width) << ' ' << Mark
       << (Each.Right == None ? "" : " ") << GetText(Right, Each.Right) << '\n';
  }
}

} // namespace dagsel::view
