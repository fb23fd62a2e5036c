// The top level of a `.dag` file. A first pass notes where each statement
// starts, so that symbols may be used before they are declared, and functions
// can be read one at a time.
#include "dagsel/DAGText/DAGReader.h"

#include "DAGText/FunctionParser.h"
#include "DAGText/Keywords.h"

#include "llvm/ADT/DenseMap.h"

namespace dagsel {

using llvm::StringRef;
using llvm::Twine;

struct DAGReader::Impl {
  explicit Impl(llvm::MemoryBufferRef Buffer) : Tokens(Buffer) {}

  /// A statement, by the symbol that follows its keywords.
  struct Statement {
    Token Name;
    Symbol::Kind Role;
    SymbolId Id = SymbolId::None;
  };

  void readOutline();
  void noteStatement(std::vector<Statement> &List, Symbol::Kind Role);
  void skipBody(const Token &Start);
  void addSymbols(Module &M);
  void readDeclaration(Symbol &Declared);
  void readData(Module &M, SymbolId Id);
  void readRelocation(DataObject &Object);
  void checkAliases(const Module &M);

  TokenStream Tokens;
  std::string Triple, SourceName;
  TargetChoices Choices;
  std::optional<std::string> Assembly;
  std::vector<Statement> Declarations, Definitions;
  std::vector<Token> Initializers;
  std::vector<SymbolId> Functions;
  llvm::DenseMap<uint32_t, Token> Bodies;
  std::optional<SymbolTable> Symbols;
  std::optional<FunctionParser> Parser;
};

void DAGReader::Impl::noteStatement(std::vector<Statement> &List,
                                    Symbol::Kind Role) {
  if (Tokens.peek().Is != Token::Symbol)
    Tokens.failExpected("a symbol such as @name");
  List.push_back({Tokens.take(), Role});
}

void DAGReader::Impl::skipBody(const Token &Start) {
  Token Last;
  while (!Tokens.atEndOfLine())
    Last = Tokens.take();
  if (Last.Text != "{") {
    if (Start.Text == "function")
      Tokens.failExpected("'{'");
    return;
  }
  for (Tokens.skipLine(); !Tokens.accept("}"); Tokens.skipLine())
    if (Tokens.atEnd() ||
        ((Tokens.accept("function") || Tokens.accept("data")) &&
         Tokens.peek().Is == Token::Symbol))
      return Tokens.fail(Last, "this '{' has no '}' on a line of its own");
}

void DAGReader::Impl::readOutline() {
  if (!Tokens.accept("dag"))
    Tokens.failExpected("the line 'dag " + Twine(keywords::FormatVersion) +
                        "'");
  Token Version = Tokens.peek();
  if (Tokens.readUnsigned() != keywords::FormatVersion)
    Tokens.fail(Version, "this dagsel reads version " +
                             Twine(keywords::FormatVersion) +
                             " of the format, not " + Version.Text);

  for (Tokens.expectEndOfLine(); !Tokens.atEnd(); Tokens.expectEndOfLine()) {
    Token Start = Tokens.peek();
    Symbol::Kind Role = Symbol::Function;
    if (Tokens.accept("target")) {
      Triple = Tokens.readString();
      for (auto [Keyword, Field] : keywords::Choices)
        if (Tokens.accept(Keyword))
          Choices.*Field = Tokens.readString();
      continue;
    }
    if (Tokens.accept("assembly")) {
      Assembly = Assembly.value_or("") + Tokens.readString();
      continue;
    }
    if (Tokens.accept("source")) {
      SourceName = Tokens.readString();
      continue;
    }
    if (Tokens.accept("function") || Tokens.accept("data")) {
      noteStatement(Definitions, Start.Text == "data" ? Symbol::Data : Role);
      skipBody(Start);
      continue;
    }
    if (Tokens.accept("declare")) {
      if (!Tokens.acceptOneOf(keywords::SymbolRoles, Role))
        Tokens.failExpected("function, data, label, alias or ifunc");
      noteStatement(Declarations, Role);
    } else if (Tokens.accept("constructor") || Tokens.accept("destructor")) {
      Initializers.push_back(Start);
    } else {
      Tokens.failExpected("function, data, declare, target, source, assembly, "
                          "constructor or destructor");
    }
    while (!Tokens.atEndOfLine())
      Tokens.take();
  }
}

void DAGReader::Impl::addSymbols(Module &M) {
  for (Statement &Each : Declarations) {
    if (Symbols->find(Each.Name) != SymbolId::None)
      return Tokens.fail(Each.Name,
                         "'" + Each.Name.Text + "' is declared twice");
    Each.Id = Symbols->add(Each.Name, Each.Role);
  }
  for (Statement &Each : Definitions) {
    Each.Id = Symbols->find(Each.Name);
    if (Each.Id == SymbolId::None) {
      Each.Id = Symbols->add(Each.Name, Each.Role);
      M[Each.Id].IsDSOLocal = true;
      // Enough for any load that a file without declarations may hold.
      M[Each.Id].Log2Align = 4;
    }
    if (M[Each.Id].Role != Each.Role)
      Tokens.fail(Each.Name, "'" + Each.Name.Text + "' is declared as " +
                                 keywords::SymbolRoles[M[Each.Id].Role]);
    if (std::exchange(M[Each.Id].IsDefined, true))
      Tokens.fail(Each.Name, "'" + Each.Name.Text + "' is defined twice");
  }
}

void DAGReader::Impl::readDeclaration(Symbol &Declared) {
  Token Name = Tokens.take();
  while (!Tokens.atEndOfLine()) {
    if (Tokens.acceptOneOf(keywords::Linkages, Declared.Link) ||
        Tokens.acceptOneOf(keywords::Visibilities, Declared.Visible) ||
        Tokens.acceptOneOf(keywords::TLSModels, Declared.ThreadLocal))
      continue;
    if (Tokens.accept("dso_local")) {
      Declared.IsDSOLocal = true;
    } else if (Tokens.accept("retained")) {
      Declared.IsRetained = true;
    } else if (Tokens.accept("align")) {
      Declared.Log2Align = Tokens.readLog2Align();
    } else if (Tokens.accept("section")) {
      Declared.Section = Parser->save(Tokens.readString());
    } else if (Tokens.accept("comdat")) {
      Declared.Comdat = Parser->save(Tokens.readString());
    } else if (Tokens.accept("no_deduplicate")) {
      Declared.KeepsDuplicates = true;
    } else if (Tokens.accept("far")) {
      Declared.IsFar = true;
    } else if (Declared.Role == Symbol::Data &&
               Tokens.accept("large_section")) {
      Declared.IsInLargeSection = true;
    } else if (Declared.Role == Symbol::Data &&
               Tokens.accept("small_section")) {
      Declared.IsInSmallSection = true;
    } else if (Declared.Role == Symbol::Data && Tokens.accept("zero_section")) {
      Declared.IsInZeroSection = true;
    } else if (Declared.Role <= Symbol::Data && Tokens.accept("associated")) {
      Declared.Associated = Symbols->read();
    } else if (Declared.Role == Symbol::Function && Tokens.accept("prefix")) {
      Declared.Prefix = Parser->save(Tokens.readString());
    } else if (Declared.Role > Symbol::Data && Tokens.accept("of")) {
      Declared.Base = Symbols->read();
      Declared.Offset = Tokens.readOffset();
      Declared.IsDefined = true;
    } else {
      Tokens.failExpected("an attribute of a symbol");
    }
  }
  bool IsLocal =
      Declared.Link == Linkage::Internal || Declared.Link == Linkage::Private;
  Declared.IsDSOLocal |= IsLocal;
  if (Declared.Role > Symbol::Data && !Declared.IsDefined)
    Tokens.fail(Name, "'" + Name.Text + "' needs 'of @symbol'");
  if (IsLocal && !Declared.IsDefined)
    Tokens.fail(Name, "'" + Name.Text + "' is local, but not defined");
}

void DAGReader::Impl::checkAliases(const Module &M) {
  for (const Statement &Each : Declarations) {
    const Symbol &Declared = M[Each.Id];
    if (Declared.Role <= Symbol::Data)
      continue;
    const Symbol &Base = M[Declared.Base];
    bool IsAlias = Declared.Role == Symbol::Alias;
    if (!Base.IsDefined ||
        (IsAlias ? Base.Role == Symbol::Alias : Base.Role != Symbol::Function))
      Tokens.fail(Each.Name, "'" + Each.Name.Text + "' must be of a " +
                                 (IsAlias ? "function or data" : "function") +
                                 " that is defined in this file");
  }
}

void DAGReader::Impl::readRelocation(DataObject &Object) {
  Token Start = Tokens.peek();
  DataRelocation Added;
  Added.Offset = Tokens.readUnsigned(Object.Size);
  Tokens.expect("size");
  Added.Size = Tokens.readUnsigned(8);
  Added.Target = Symbols->read();
  if (Tokens.accept("minus"))
    Added.Minus = Symbols->read();
  Added.Addend = Tokens.readOffset();

  const auto &Earlier = Object.Relocations;
  if (!std::has_single_bit(Added.Size))
    Tokens.fail(Start, "a relocation has 1, 2, 4 or 8 bytes");
  if (Added.Offset + Added.Size > Object.Size)
    Tokens.fail(Start, "this relocation ends after its data");
  if (!Earlier.empty() &&
      Added.Offset < Earlier.back().Offset + Earlier.back().Size)
    Tokens.fail(Start, "this relocation starts before the last one ends");
  Object.Relocations.push_back(Added);
}

void DAGReader::Impl::readData(Module &M, SymbolId Id) {
  DataObject Object;
  Object.Name = Id;
  Tokens.take();
  Tokens.expect("size");
  Object.Size = Tokens.readUnsigned(INT64_MAX);
  Object.IsConstant = Tokens.accept("constant");
  Object.IsMergeable = Tokens.accept("mergeable");
  bool HasBody = Tokens.accept("{");
  Tokens.expectEndOfLine();
  while (HasBody && !Tokens.atEnd() && !Tokens.accept("}")) {
    Token Start = Tokens.peek();
    if (Tokens.accept("relocation")) {
      readRelocation(Object);
    } else if (Tokens.accept("bytes")) {
      llvm::append_range(Object.Bytes, Tokens.readString());
      if (Object.Bytes.size() > Object.Size)
        Tokens.fail(Start, "there are more bytes than the size of " +
                               Twine(Object.Size));
    } else {
      Tokens.failExpected("bytes, relocation or '}'");
    }
    Tokens.expectEndOfLine();
  }
  M.defineData(std::move(Object));
}

DAGReader::DAGReader(std::unique_ptr<Impl> Self) : Self(std::move(Self)) {}
DAGReader::~DAGReader() = default;

bool DAGReader::recognizes(llvm::MemoryBufferRef Buffer) {
  if (Buffer.getBufferIdentifier().ends_with_insensitive(".dag"))
    return true;
  constexpr size_t EnoughForComments = 1 << 16;
  return TokenStream({Buffer.getBuffer().take_front(EnoughForComments), ""})
      .accept("dag");
}

llvm::Expected<std::unique_ptr<DAGReader>>
DAGReader::parse(llvm::MemoryBufferRef Buffer) {
  auto Self = std::make_unique<Impl>(Buffer);
  Self->readOutline();
  if (llvm::Error Failure = Self->Tokens.takeError())
    return Failure;
  return std::unique_ptr<DAGReader>(new DAGReader(std::move(Self)));
}

StringRef DAGReader::getTargetTriple() const { return Self->Triple; }
TargetChoices DAGReader::getTargetChoices() const { return Self->Choices; }

llvm::Error DAGReader::declareSymbols(Module &M, const TargetLowering &Target,
                                      bool /*IsPIC*/) {
  TokenStream &Tokens = Self->Tokens;
  M.SourceName = Self->SourceName;
  M.TargetTriple = Self->Triple;
  M.Choices = Self->Choices;
  M.Assembly = Self->Assembly.value_or("");
  M.HasAssembly = Self->Assembly.has_value();
  Self->Functions.clear();
  Self->Symbols.emplace(Tokens, M);
  Self->Parser.emplace(Tokens, *Self->Symbols, Target);
  Self->addSymbols(M);
  if (Tokens.hasFailed())
    return Tokens.takeError();

  for (const Impl::Statement &Each : Self->Declarations) {
    Tokens.seek(Each.Name);
    Self->readDeclaration(M[Each.Id]);
  }
  Self->checkAliases(M);
  for (const Impl::Statement &Each : Self->Definitions) {
    if (Each.Role == Symbol::Function) {
      Self->Functions.push_back(Each.Id);
      Self->Bodies[index(Each.Id)] = Each.Name;
    } else {
      Tokens.seek(Each.Name);
      Self->readData(M, Each.Id);
    }
  }
  for (const Token &Start : Self->Initializers) {
    Tokens.seek(Start);
    auto &List =
        Tokens.take().Text == "constructor" ? M.Constructors : M.Destructors;
    List.push_back({Self->Symbols->read()});
    if (Tokens.accept("priority"))
      List.back().Priority = Tokens.readUnsigned(UINT32_MAX);
    if (Tokens.accept("with"))
      List.back().Owner = Self->Symbols->read();
    Tokens.expectEndOfLine();
  }
  return Tokens.takeError();
}

llvm::ArrayRef<SymbolId> DAGReader::functions() const {
  return Self->Functions;
}

llvm::Error DAGReader::buildFunction(SymbolId Function, SelectionDAG &DAG) {
  return Self->Parser->parse(Self->Bodies.at(index(Function)), DAG);
}

std::string DAGReader::findSourceText(SymbolId Function, SelectionDAG &DAG,
                                      const SDValue &Node) {
  if (errorToBool(buildFunction(Function, DAG)))
    return {};
  return Self->Tokens.getLine(Self->Parser->getLocation(Node));
}

const GraphNames &DAGReader::getNames() const {
  return Self->Parser->getNames();
}

llvm::ArrayRef<uint32_t> DAGReader::getSymbolNumbers() const {
  return Self->Symbols->getNumbers();
}

StringRef DAGReader::getStage() const { return Self->Parser->getStage(); }

} // namespace dagsel
