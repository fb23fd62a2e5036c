// The entries of types, and of what they hold.

#include "LLVMImport/Debug/IRDescription.h"

namespace dagsel {

using namespace llvm::dwarf;
using debug::EntryId;
using debug::Term;
using llvm::DINode;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

bool IRDescription::isUnsigned(const llvm::DIType *Type) {
  constexpr unsigned MaxSteps = 64;
  for (unsigned Step = 0; Type && Step != MaxSteps; ++Step) {
    if (const auto *Basic = dyn_cast<llvm::DIBasicType>(Type))
      return Basic->getSignedness() != llvm::DIBasicType::Signedness::Signed;
    const auto *Derived = dyn_cast<llvm::DIDerivedType>(Type);
    const auto *Composite = dyn_cast<llvm::DICompositeType>(Type);
    if (Derived && Type->getTag() != DW_TAG_pointer_type)
      Type = Derived->getBaseType();
    else if (Composite && Type->getTag() == DW_TAG_enumeration_type)
      Type = Composite->getBaseType();
    else
      return true;
  }
  return false;
}

void IRDescription::setInteger(EntryId Own, unsigned Name,
                               const llvm::APInt &Value, bool IsUnsigned) {
  if (Value.getBitWidth() > 64)
    set(Own, Name, debug::Attribute::Bytes,
        std::bit_cast<uintptr_t>(Numbers.emplace_back(Value).getRawData()),
        llvm::divideCeil(Value.getBitWidth(), 8));
  else if (IsUnsigned)
    set(Own, Name, debug::Attribute::Unsigned, Value.getZExtValue());
  else
    set(Own, Name, debug::Attribute::Signed, Value.getSExtValue());
}

void IRDescription::setConstant(EntryId Own, const llvm::Constant *Value,
                                const llvm::DIType *Type) {
  if (const auto *Int = dyn_cast_or_null<llvm::ConstantInt>(Value))
    setInteger(Own, DW_AT_const_value, Int->getValue(), isUnsigned(Type));
  else if (const auto *Float = dyn_cast_or_null<llvm::ConstantFP>(Value))
    setInteger(Own, DW_AT_const_value, Float->getValueAPF().bitcastToAPInt(),
               /*IsUnsigned=*/true);
}

void IRDescription::setFlags(EntryId Own, DINode::DIFlags Flags) {
  static constexpr std::pair<DINode::DIFlags, uint16_t> Meanings[] = {
      {DINode::FlagFwdDecl, DW_AT_declaration},
      {DINode::FlagArtificial, DW_AT_artificial},
      {DINode::FlagExplicit, DW_AT_explicit},
      {DINode::FlagVector, DW_AT_GNU_vector},
      {DINode::FlagLValueReference, DW_AT_reference},
      {DINode::FlagRValueReference, DW_AT_rvalue_reference},
      {DINode::FlagExportSymbols, DW_AT_export_symbols},
      {DINode::FlagNoReturn, DW_AT_noreturn},
      {DINode::FlagEnumClass, DW_AT_enum_class}};
  if (Flags == DINode::FlagZero)
    return;
  for (auto [Flag, Name] : Meanings)
    setFlag(Own, Name, (Flags & Flag) != 0);
  setFlag(Own, DW_AT_prototyped,
          HasPrototypes && (Flags & DINode::FlagPrototyped));
  // By LLVM's numbers.
  static constexpr uint8_t Access[] = {0, DW_ACCESS_private,
                                       DW_ACCESS_protected, DW_ACCESS_public};
  setNumber(Own, DW_AT_accessibility,
            Access[Flags & DINode::FlagAccessibility]);
  if (Flags & (DINode::FlagBigEndian | DINode::FlagLittleEndian))
    setNumber(Own, DW_AT_endianity,
              Flags & DINode::FlagBigEndian ? DW_END_big : DW_END_little);
  if (Flags & (DINode::FlagTypePassByValue | DINode::FlagTypePassByReference))
    setNumber(Own, DW_AT_calling_convention,
              Flags & DINode::FlagTypePassByValue ? DW_CC_pass_by_value
                                                  : DW_CC_pass_by_reference);
}

void IRDescription::addParameters(const llvm::DISubroutineType &Type,
                                  EntryId Own) {
  auto Types = Type.getTypeArray();
  for (unsigned No = 1; No < Types.size(); ++No) {
    EntryId Made =
        add(Types[No] ? DW_TAG_formal_parameter : DW_TAG_unspecified_parameters,
            Own);
    setType(Made, Types[No]);
    setFlag(Made, DW_AT_artificial, Types[No] && Types[No]->isArtificial());
  }
}

void IRDescription::addTemplateParameters(const llvm::MDTuple *List,
                                          EntryId Own) {
  if (!List)
    return;
  for (const llvm::MDOperand &Operand : List->operands()) {
    const auto *Each =
        dyn_cast_or_null<llvm::DITemplateParameter>(Operand.get());
    if (!Each)
      continue;
    EntryId Made = add(Each->getTag(), Own);
    setType(Made, Each->getType());
    setString(Made, DW_AT_name, Each->getName());
    setFlag(Made, DW_AT_default_value, Version == 5 && Each->isDefault());
    const auto *Valued = dyn_cast<llvm::DITemplateValueParameter>(Each);
    const llvm::Metadata *Value = Valued ? Valued->getValue() : nullptr;
    if (const auto *Name = dyn_cast_or_null<llvm::MDString>(Value))
      setString(Made, DW_AT_GNU_template_name, Name->getString());
    else if (const auto *Constant =
                 dyn_cast_or_null<llvm::ConstantAsMetadata>(Value))
      setConstant(Made, Constant->getValue(), Each->getType());
    else if (Entries[Own].Tag != DW_TAG_GNU_template_parameter_pack)
      addTemplateParameters(dyn_cast_or_null<llvm::MDTuple>(Value), Made);
  }
}

void IRDescription::addRange(const llvm::DISubrange &Range, EntryId Array) {
  EntryId Own = add(DW_TAG_subrange_type, Array);
  const std::pair<unsigned, llvm::DISubrange::BoundType> Given[] = {
      {DW_AT_lower_bound, Range.getLowerBound()},
      {DW_AT_count, Range.getCount()},
      {DW_AT_upper_bound, Range.getUpperBound()},
      {DW_AT_byte_stride, Range.getStride()}};
  for (auto [Name, Value] : Given) {
    std::vector<Term> Terms;
    if (auto *Int = llvm::dyn_cast_if_present<llvm::ConstantInt *>(Value)) {
      if (Name != DW_AT_count || !Int->isNegative())
        setInteger(Own, Name, Int->getValue(),
                   /*IsUnsigned=*/Name == DW_AT_count);
    } else if (auto *Variable =
                   llvm::dyn_cast_if_present<llvm::DIVariable *>(Value)) {
      if (Known.contains(Variable))
        setReference(Own, Name, Known[Variable]);
      else
        Bounds.push_back({Own, Name, Variable});
    } else if (Value && copyExpression(*llvm::cast<llvm::DIExpression *>(Value),
                                       Terms)) {
      setExpression(Own, Name, Terms);
    }
  }
}

void IRDescription::fillMember(const llvm::DIDerivedType &Member, EntryId Own) {
  auto Offset = static_cast<int64_t>(Member.getOffsetInBits());
  if (Member.isStaticMember()) {
    setFlag(Own, DW_AT_external);
    setFlag(Own, DW_AT_declaration);
    setConstant(Own, Member.getConstant(), Member.getBaseType());
  } else if (Member.isVirtual()) {
    // The offset is in bytes, and says where the table of the class has the
    // distance to this base.
    setNumber(Own, DW_AT_virtuality, DW_VIRTUALITY_virtual);
    setExpression(Own, DW_AT_data_member_location,
                  {Term::of(DW_OP_dup), Term::of(DW_OP_deref),
                   Term::of(DW_OP_constu, Offset), Term::of(DW_OP_minus),
                   Term::of(DW_OP_deref), Term::of(DW_OP_plus)});
  } else if (Member.isBitField()) {
    setNumber(Own, DW_AT_bit_size, Member.getSizeInBits());
    set(Own, DW_AT_data_bit_offset, debug::Attribute::Number, Offset);
  } else {
    set(Own, DW_AT_data_member_location, debug::Attribute::Number, Offset / 8);
  }
}

void IRDescription::fillDerived(const llvm::DIDerivedType &Type, EntryId Own) {
  unsigned Tag = Type.getTag();
  setReference(Own, Tag == DW_TAG_friend ? DW_AT_friend : DW_AT_type,
               get(Type.getBaseType()));
  if (Tag == DW_TAG_member || Tag == DW_TAG_inheritance ||
      Tag == DW_TAG_variable)
    fillMember(Type, Own);
  else if (Tag == DW_TAG_ptr_to_member_type)
    setReference(Own, DW_AT_containing_type, get(Type.getClassType()));
  else if (Tag == DW_TAG_template_alias)
    addTemplateParameters(Type.getTemplateParams().get(), Own);
}

void IRDescription::addElement(const llvm::DICompositeType &Type,
                               const DINode &Element, EntryId Own) {
  if (const auto *Range = dyn_cast<llvm::DISubrange>(&Element))
    return addRange(*Range, Own);
  if (const auto *Case = dyn_cast<llvm::DIEnumerator>(&Element)) {
    EntryId Made = add(DW_TAG_enumerator, Own);
    setString(Made, DW_AT_name, Case->getName());
    return setInteger(Made, DW_AT_const_value, Case->getValue(),
                      Case->isUnsigned());
  }
  const auto *Member = dyn_cast<llvm::DIDerivedType>(&Element);
  if (Member && Type.getTag() == DW_TAG_variant_part) {
    Own = add(DW_TAG_variant, Own);
    if (const auto *Int =
            dyn_cast_or_null<llvm::ConstantInt>(Member->getDiscriminantValue()))
      setInteger(Own, DW_AT_discr_value, Int->getValue(),
                 isUnsigned(Type.getDiscriminator()));
  }
  // A field is a part of its type, whatever scope it names.
  if (Element.getTag() == DW_TAG_variant_part ||
      (Member && !Member->isStaticMember() &&
       Member->getTag() != DW_TAG_typedef))
    start(Element, Element.getTag(), Own);
  else
    get(&Element);
}

void IRDescription::fillComposite(const llvm::DICompositeType &Type,
                                  EntryId Own) {
  unsigned Tag = Type.getTag();
  setType(Own, Type.getBaseType());
  bool HasSize =
      Tag == DW_TAG_array_type ? Type.isVector() : Tag != DW_TAG_variant_part;
  if (HasSize && (!Type.isForwardDecl() || Tag == DW_TAG_enumeration_type))
    set(Own, DW_AT_byte_size, debug::Attribute::Number,
        Type.getSizeInBits() / 8);
  setReference(Own, DW_AT_containing_type, get(Type.getVTableHolder()));
  if (const llvm::DIDerivedType *Tag = Type.getDiscriminator())
    setReference(Own, DW_AT_discr, start(*Tag, DW_TAG_member, Own));
  if (Type.getRawDataLocation())
    refuse(Type);
  addTemplateParameters(Type.getTemplateParams().get(), Own);
  for (const DINode *Element : Type.getElements())
    if (Element)
      addElement(Type, *Element, Own);
}

void IRDescription::fillType(const llvm::DIType &Type, EntryId Own) {
  setString(Own, DW_AT_name, Type.getName());
  setSource(Own, Type.getFile(), Type.getLine());
  setNumber(Own, DW_AT_alignment, Type.getAlignInBytes());
  // The pointer `this` is marked for its parameter's sake.
  if (Type.getTag() != DW_TAG_pointer_type)
    setFlags(Own, Type.getFlags());
  if (const auto *Derived = dyn_cast<llvm::DIDerivedType>(&Type))
    return fillDerived(*Derived, Own);
  if (const auto *Composite = dyn_cast<llvm::DICompositeType>(&Type))
    return fillComposite(*Composite, Own);
  if (const auto *Function = dyn_cast<llvm::DISubroutineType>(&Type)) {
    auto Types = Function->getTypeArray();
    setType(Own, Types.size() == 0 ? nullptr : Types[0]);
    // An old-style declaration has only unspecified parameters.
    setFlag(Own, DW_AT_prototyped,
            HasPrototypes && !(Types.size() == 2 && !Types[1]));
    return addParameters(*Function, Own);
  }
  const auto *Basic = dyn_cast<llvm::DIBasicType>(&Type);
  if (!Basic || Basic->getTag() == DW_TAG_string_type)
    return refuse(Type);
  setNumber(Own, DW_AT_encoding, Basic->getEncoding());
  if (Basic->getTag() == DW_TAG_base_type)
    set(Own, DW_AT_byte_size, debug::Attribute::Number,
        llvm::divideCeil(Type.getSizeInBits(), 8));
#if LLVM_VERSION_MAJOR >= 22
  setNumber(Own, DW_AT_bit_size, Basic->getDataSizeInBits());
#endif
}

} // namespace dagsel
