#include "dagsel/DAGText/TokenStream.h"

#include "DAGText/Keywords.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace dagsel {

using keywords::isNameCharacter;
using llvm::APInt;
using llvm::StringRef;
using llvm::Twine;

MVT parseTypeName(StringRef Name) {
  if (Name == "ch")
    return MVT::Other;
  unsigned Lanes = 0, Bits = 0;
  if (Name.consume_front("v") && (Name.consumeInteger(10, Lanes) || !Lanes))
    return {};
  bool IsBFloat = Name == "bf16";
  bool IsFloat = Name.consume_front(IsBFloat ? "bf" : "f");
  if ((!IsFloat && !Name.consume_front("i")) || Name.getAsInteger(10, Bits) ||
      Bits == 0 || Bits > MaxIntegerBits || Lanes > MaxVectorLanes ||
      Lanes * Bits > MaxVectorBits ||
      (IsFloat && !llvm::is_contained({16U, 32U, 64U, 80U, 128U}, Bits)))
    return {};
  MVT Element = IsBFloat  ? MVT::bf16
                : IsFloat ? MVT::getFloat(Bits)
                          : MVT::getInteger(Bits);
  return Lanes ? MVT::getVector(Element, Lanes) : Element;
}

/// A leading zero does not mean octal.
static unsigned consumeRadix(StringRef &Digits) {
  return Digits.consume_front_insensitive("0x") ? 16 : 10;
}

std::optional<APInt> parseLiteral(StringRef Text, MVT VT) {
  unsigned Bits = VT.getSizeInBits();
  if (VT.isFloatingPoint() && !Text.contains_insensitive("0x")) {
    llvm::APFloat Value(VT.getFloatSemantics());
    auto Status = llvm::expectedToOptional(
        Value.convertFromString(Text, llvm::APFloat::rmNearestTiesToEven));
    if (!Status || *Status & llvm::APFloat::opOverflow)
      return std::nullopt;
    return Value.bitcastToAPInt();
  }
  bool IsNegative = VT.isInteger() && Text.consume_front("-");
  unsigned Radix = consumeRadix(Text);
  APInt Value;
  if (Text.size() > MaxIntegerBits || Text.getAsInteger(Radix, Value) ||
      Value.getActiveBits() > Bits)
    return std::nullopt;
  Value = Value.zextOrTrunc(Bits);
  if (IsNegative && Value.ugt(APInt::getSignMask(Bits)))
    return std::nullopt;
  return IsNegative ? -Value : Value;
}

TokenStream::TokenStream(llvm::MemoryBufferRef Buffer) {
  StringRef Text = Buffer.getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  // An error quotes its line, which in UTF-16 would be unreadable.
  bool IsUTF16 = llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()});
  if (IsUTF16)
    Text = {};
  auto Copy =
      llvm::MemoryBuffer::getMemBufferCopy(Text, Buffer.getBufferIdentifier());
  Rest = Copy->getBuffer();
  Sources.AddNewSourceBuffer(std::move(Copy), {});
  do
    advance();
  while (Current.Is == Token::EndOfLine);
  if (IsUTF16)
    fail(Current, "the file is in UTF-16; save it as UTF-8");
}

static bool isLineEnd(char C) { return C == '\n' || C == '\r'; }

void TokenStream::skipSpace() {
  Rest = Rest.ltrim(" \t");
  if (Rest.starts_with(";"))
    Rest = Rest.drop_until(isLineEnd);
}

void TokenStream::scanWord() {
  const char *Start = Rest.data();
  Rest.consume_front("-");
  bool IsDecimal = !Rest.empty() && llvm::isDigit(Rest.front()) &&
                   !Rest.starts_with_insensitive("0x");
  Rest = Rest.drop_while(isNameCharacter);
  bool HasExponent = IsDecimal && Rest.data() != Start &&
                     llvm::toLower(Rest.data()[-1]) == 'e';
  if (HasExponent && (Rest.consume_front("-") || Rest.consume_front("+")))
    Rest = Rest.drop_while(llvm::isDigit);
}

void TokenStream::scanString() {
  Token Open{Token::String, Rest.take_front()};
  Rest = Rest.drop_front().drop_until(
      [](char C) { return C == '"' || isLineEnd(C); });
  if (!Rest.consume_front("\""))
    fail(Open, "this string has no closing quote");
}

void TokenStream::advance() {
  skipSpace();
  const char *Start = Rest.data();
  Token::Kind Kind = Token::Punctuation;
  if (Rest.empty()) {
    Kind = Token::End;
  } else if (isLineEnd(Rest[0])) {
    Kind = Token::EndOfLine;
    Rest = Rest.drop_front();
  } else if (Rest[0] == '"') {
    Kind = Token::String;
    scanString();
  } else if (Rest.consume_front("@")) {
    Kind = Token::Symbol;
    if (Rest.starts_with("\""))
      scanString();
    else
      Rest = Rest.drop_while(isNameCharacter);
  } else if (isNameCharacter(Rest[0]) ||
             (Rest.size() > 1 && Rest[0] == '-' && isNameCharacter(Rest[1]))) {
    Kind = Token::Word;
    scanWord();
    // Text pasted from a page has these, and they look just like spaces.
    StringRef Word(Start, Rest.data() - Start);
    if (size_t At = Word.find("\xC2\xA0"); At != StringRef::npos)
      fail({Kind, Word.substr(At, 2)},
           "this is a no-break space (U+00A0); use a plain one");
  } else if (!llvm::isPrint(Rest[0])) {
    fail({Kind, Rest.take_front()}, "unexpected byte 0x" +
                                        llvm::toHex(Rest.take_front()) +
                                        "; a .dag file is text in UTF-8");
  } else if (!Rest.consume_front("->")) {
    Rest = Rest.drop_front();
  }
  if (!hasFailed())
    Current = {Kind, StringRef(Start, Rest.data() - Start)};
}

Token TokenStream::take() {
  Token Taken = Current;
  if (!atEnd())
    advance();
  return Taken;
}

void TokenStream::seek(const Token &To) {
  if (hasFailed())
    return;
  Rest = StringRef(To.Text.begin(), Rest.end() - To.Text.begin());
  advance();
}

bool TokenStream::accept(StringRef Text) {
  if (Current.Text != Text)
    return false;
  advance();
  return true;
}

void TokenStream::expect(StringRef Text) {
  if (!accept(Text))
    failExpected("'" + Text + "'");
}

void TokenStream::expectEndOfLine() {
  if (!atEndOfLine())
    failExpected("the end of the line");
  while (Current.Is == Token::EndOfLine)
    advance();
}

void TokenStream::skipLine() {
  while (!atEndOfLine())
    advance();
  expectEndOfLine();
}

void TokenStream::readList(StringRef Close, llvm::function_ref<void()> Item) {
  if (accept(Close))
    return;
  do
    Item();
  while (accept(","));
  if (!accept(Close))
    failExpected("',' or '" + Close + "'");
}

Token TokenStream::readWord(StringRef What) {
  if (Current.Is != Token::Word)
    failExpected(What);
  return take();
}

std::string TokenStream::unquote(const Token &Quoted) {
  StringRef Text = Quoted.Text;
  Text.consume_front("@");
  if (!Text.consume_front("\""))
    return Text.str();
  std::string Plain;
  for (Text = Text.drop_back(); !Text.empty();) {
    unsigned Byte = 0;
    if (Text.consume_front("\\\\")) {
      Plain += '\\';
    } else if (Text[0] != '\\') {
      Plain += Text[0];
      Text = Text.drop_front();
    } else if (Text.size() > 2 && !Text.substr(1, 2).getAsInteger(16, Byte)) {
      Plain += static_cast<char>(Byte);
      Text = Text.drop_front(3);
    } else {
      fail({Token::String, Text.take_front()},
           "a backslash needs two hexadecimal digits or another backslash");
      break;
    }
  }
  return Plain;
}

std::string TokenStream::readString() {
  if (Current.Is != Token::String)
    failExpected("a string in double quotes");
  return unquote(take());
}

uint64_t TokenStream::readUnsigned(uint64_t Max) {
  StringRef Digits = Current.Text;
  unsigned Radix = consumeRadix(Digits);
  uint64_t Value = 0;
  if (Digits.getAsInteger(Radix, Value) || Value > Max) {
    failExpected(Max == UINT64_MAX ? "a number"
                                   : "a number up to " + llvm::utostr(Max));
    return 0;
  }
  advance();
  return Value;
}

int64_t TokenStream::readSigned() {
  return readLiteral(MVT::i64).getSExtValue();
}

int64_t TokenStream::readOffset() {
  if (accept("-"))
    return static_cast<int64_t>(-readUnsigned());
  return accept("+") || (Current.Is == Token::Word && Current.Text[0] == '-')
             ? readSigned()
             : 0;
}

uint8_t TokenStream::readLog2Align() {
  Token At = Current;
  uint64_t Align = readUnsigned(uint64_t{1} << 32);
  if (std::has_single_bit(Align))
    return std::countr_zero(Align);
  fail(At, "an alignment must be a power of two");
  return 0;
}

MVT TokenStream::readValueType() {
  MVT VT = parseTypeName(Current.Text);
  if (VT && VT != MVT::Other) {
    advance();
    return VT;
  }
  StringRef Name = Current.Text;
  if (Name.size() > 1 && (Name[0] == 'i' || Name[0] == 'v') &&
      llvm::isDigit(Name[1]))
    fail(Current, "there is no type '" + Name + "'; an integer has 1 to " +
                      Twine(MaxIntegerBits) + " bits, and a vector up to " +
                      Twine(MaxVectorLanes) + " lanes and " +
                      Twine(MaxVectorBits) + " bits");
  failExpected("a type such as i32, f64 or v4i32");
  return MVT::i1;
}

APInt TokenStream::readLiteral(MVT VT) {
  std::optional<APInt> Bits = parseLiteral(Current.Text, VT);
  if (!Bits)
    failExpected("a number that fits in " + VT.getName());
  take();
  return Bits.value_or(APInt::getZero(VT.getSizeInBits()));
}

std::string TokenStream::getLine(const Token &At) const {
  llvm::SMDiagnostic Place =
      Sources.GetMessage(llvm::SMLoc::getFromPointer(At.Text.begin()),
                         llvm::SourceMgr::DK_Note, "");
  return ("line " + Twine(Place.getLineNo()) + ", " +
          Place.getLineContents().trim())
      .str();
}

void TokenStream::fail(const Token &At, const Twine &Message) {
  if (hasFailed())
    return;
  llvm::raw_string_ostream OS(Failure);
  Sources
      .GetMessage(llvm::SMLoc::getFromPointer(At.Text.begin()),
                  llvm::SourceMgr::DK_Error, Message)
      .print(nullptr, OS, /*ShowColors=*/false, /*ShowKindLabel=*/false);
  Rest = Rest.take_back(0);
  Current = {Token::End, Rest};
}

void TokenStream::failExpected(const Twine &What) {
  constexpr size_t MaxQuoted = 60;
  std::string Found = ("'" + Current.Text.take_front(MaxQuoted) + "'").str();
  if (atEndOfLine())
    Found = atEnd() ? "the end of the file" : "the end of the line";
  fail(Current, "expected " + What + ", not " + Found);
}

llvm::Error TokenStream::takeError() {
  if (!hasFailed())
    return llvm::Error::success();
  return llvm::createStringError(
      StringRef(std::exchange(Failure, {})).rtrim('\n'));
}

} // namespace dagsel
