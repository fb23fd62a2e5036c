// The tokens of a `.dag` file, and the small pieces of syntax made of them.
// The first error is kept. From then on the stream is at the end of the file
// and every reader gives a harmless value, so callers need few checks.
#pragma once

#include "dagsel/SelectionDAG/ValueType.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"

namespace dagsel {

struct Token {
  enum Kind : uint8_t { Word, String, Symbol, Punctuation, EndOfLine, End };
  Kind Is = End;
  /// As in the file, with any quotes and `@`.
  llvm::StringRef Text;
};

/// The type of that name, or no type. Its size is within the limits.
MVT parseTypeName(llvm::StringRef Name);
/// The bits of a number such as `-3`, `0xff` or `1.5e3` as a scalar type.
std::optional<llvm::APInt> parseLiteral(llvm::StringRef Text, MVT VT);

class TokenStream {
public:
  explicit TokenStream(llvm::MemoryBufferRef Buffer);

  const Token &peek() const { return Current; }
  Token take();
  /// Goes back, or on, to a token that was seen before.
  void seek(const Token &To);
  bool atEnd() const { return Current.Is == Token::End; }
  bool atEndOfLine() const { return Current.Is >= Token::EndOfLine; }

  bool accept(llvm::StringRef Text);
  void expect(llvm::StringRef Text);
  /// Also passes any blank lines that follow.
  void expectEndOfLine();
  void skipLine();
  /// Reads `Item, Item` up to and including `Close`.
  void readList(llvm::StringRef Close, llvm::function_ref<void()> Item);

  /// If the next word is one of `Names`, takes it and stores its position.
  template <typename Enum>
  bool acceptOneOf(llvm::ArrayRef<llvm::StringLiteral> Names, Enum &Out) {
    for (size_t I = 0; I != Names.size(); ++I)
      if (!Names[I].empty() && accept(Names[I])) {
        Out = static_cast<Enum>(I);
        return true;
      }
    return false;
  }

  /// `What` is for the message: "a block".
  Token readWord(llvm::StringRef What);
  std::string readString();
  uint64_t readUnsigned(uint64_t Max = UINT64_MAX);
  int64_t readSigned();
  /// `+ 4`, `- 4` or nothing.
  int64_t readOffset();
  uint8_t readLog2Align();
  /// Any type but `ch`.
  MVT readValueType();
  llvm::APInt readLiteral(MVT VT);
  /// The text of a string, or the name of a symbol.
  std::string unquote(const Token &Quoted);

  /// The number and the text of the token's line.
  std::string getLine(const Token &At) const;
  void fail(const Token &At, const llvm::Twine &Message);
  /// "expected `What`, not ..." at the next token.
  void failExpected(const llvm::Twine &What);
  bool hasFailed() const { return !Failure.empty(); }
  llvm::Error takeError();

private:
  void advance();
  void skipSpace();
  void scanWord();
  void scanString();

  llvm::SourceMgr Sources;
  llvm::StringRef Rest;
  Token Current;
  std::string Failure;
};

} // namespace dagsel
