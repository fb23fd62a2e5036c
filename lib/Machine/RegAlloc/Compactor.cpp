// When size matters, changes the registers of pieces that have one, so that
// more instructions get their short forms. No piece is spilled or split for
// that.
//
// First each piece in a bulky register, the most used first, takes a compact
// one from pieces that are used less and can go elsewhere. Then the def and the
// use that a short form ties together get one register, if that is free.

#include "Machine/RegAlloc/Assigner.h"

#include "Machine/Narrowing.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel::regalloc {

/// A piece gives up on a register that holds more than this many in its way.
static constexpr unsigned MaxDisplaced = 48;
/// Many short pieces may each look at the same long one, so the ranges and the
/// wishes that they look at have a budget.
static constexpr int64_t LooksPerSlot = 64;

namespace {

/// A piece wants the register of another, or else one that is fixed.
struct Wish {
  uint32_t Other = None;
  PhysReg Fixed = 0;
};

} // namespace

class Compactor {
public:
  explicit Compactor(Assigner &Owner)
      : Owner(Owner), State(Owner.State), MF(*State.MF), Pieces(Owner.Pieces),
        Needs(Pieces.size()) {}

  void run() {
    Owner.findOwners();
    survey();
    std::vector<uint32_t> Bulky;
    for (uint32_t Id = 0; Id != Pieces.size(); ++Id)
      if (Pieces[Id].Reg && !isCompact(Pieces[Id].Reg) &&
          Needs[Id].NumShortUses != 0)
        Bulky.push_back(Id);
    std::ranges::sort(Bulky, {}, [&](uint32_t Id) {
      return std::pair(-Needs[Id].NumShortUses, Id);
    });
    for (uint32_t Id : Bulky)
      if (!isCompact(Pieces[Id].Reg) && Budget > 0)
        takeCompact(Id);
    // A piece that moves may free the register that an earlier one wanted.
    for (unsigned Round = 0; Round != 2; ++Round)
      for (uint32_t Id = 0; Id != Pieces.size(); ++Id)
        if (Pieces[Id].Reg && !Needs[Id].Wishes.empty())
          grantWishes(Id);
  }

private:
  using Piece = Assigner::Piece;
  struct Need {
    /// The operands that a compact register would shorten.
    int NumShortUses = 0;
    llvm::SmallVector<Wish, 2> Wishes;
  };

  bool isCompact(PhysReg Reg) const {
    return !(State.getUnits(Reg) & ~State.CompactUnits);
  }

  /// The piece that has the value in a register at `Slot`, or None.
  uint32_t findPiece(MachineOperand Op, uint32_t Slot) const {
    if (!Op.isVirtual() || State.Values[Op.Value].Web == None)
      return None;
    uint32_t WebId = State.Values[Op.Value].Web;
    for (RegUnitMask Left = State.Busy.at(Slot) & ~State.Fixed.at(Slot); Left;
         Left &= Left - 1)
      if (uint32_t Id = Owner.Owners.find(findFirstUnit(Left), Slot).Piece;
          Pieces[Id].Web == WebId)
        return Id;
    return None;
  }

  void addWish(uint32_t A, uint32_t B) {
    if (A == None || B == None || A == B)
      return;
    Needs[A].Wishes.push_back({B});
    Needs[B].Wishes.push_back({A});
  }

  void surveyInstr(const MachineInstr &MI, uint32_t Slot) {
    const InstrDesc &Desc = MF.getDesc(MI);
    llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
    ShortForm Form = findShortForm(MF, MI, State.TII->getFeatures());
    for (auto [No, Op] : llvm::enumerate(Ops)) {
      if (!Op.isVirtual() || Op.FixedReg)
        continue;
      if (int Def = getConstraint(MF, MI, Desc, No).TiedTo; Def >= 0)
        addWish(findPiece(Ops[Def], Slot), findPiece(Op, Slot - 1));
      else if (uint32_t Id = findPiece(Op, Slot + Op.IsDef);
               Id != None && Form.Exists)
        ++Needs[Id].NumShortUses;
    }
    if (Form.TiedUse == 0)
      return;
    uint32_t Def = findPiece(Ops[0], Slot + 1);
    addWish(Def, findPiece(Ops[Form.TiedUse], Slot));
    if (Desc.isCommutable())
      addWish(Def, findPiece(Ops[Form.TiedUse + 1], Slot));
  }

  void survey() {
    for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
      uint32_t Slot = State.BlockStarts[Id];
      for (const MachineInstr &MI : MF.instrs(Block))
        surveyInstr(MI, Slot += 2);
      for (const MachineEdge &Edge : MF.edges(Block))
        for (auto [Arg, Param] :
             llvm::zip(MF.args(Edge), MF.params(MF.Blocks[Edge.Target])))
          addWish(findPiece(MachineOperand::use(Arg),
                            State.BlockStarts[Id + 1] - 1),
                  findPiece(MachineOperand::use(Param),
                            State.BlockStarts[Edge.Target]));
    }
    for (auto [P, Each] : llvm::zip_equal(Pieces, Needs)) {
      for (const Use &U : Owner.uses(P))
        if (U.Hint)
          Each.Wishes.push_back({None, U.Hint});
      // A constant is made there, and any other part of a web is loaded.
      Each.NumShortUses += State.Webs[P.Web].Home.isConstant() || P.Generation;
    }
  }

  /// How many instructions the register would shorten or save.
  int getWorth(uint32_t Id, PhysReg Reg) const {
    int Worth = isCompact(Reg) ? Needs[Id].NumShortUses : 0;
    for (Wish W : Needs[Id].Wishes)
      Worth += Reg == (W.Other == None ? W.Fixed : Pieces[W.Other].Reg);
    return Worth;
  }

  void release(uint32_t Id) {
    for (Range R : Owner.ranges(Pieces[Id]))
      State.Busy.remove(State.getUnits(Pieces[Id].Reg), R.Start, R.End);
  }

  /// The best one that is free and needs no more saving, or zero.
  PhysReg findBest(uint32_t Id, RegUnitMask Barred = 0) const {
    const Piece &P = Pieces[Id];
    RegUnitMask Blocked =
        Owner.findBlocked(P, State.Busy) | State.UntouchedUnits | Barred;
    PhysReg Best = 0;
    int Most = -1;
    for (PhysReg Reg : State.getOrder(State.Webs[P.Web].Class))
      if (!(State.getUnits(Reg) & Blocked))
        if (int Worth = 2 * getWorth(Id, Reg) + (Reg == P.Reg); Worth > Most) {
          Most = Worth;
          Best = Reg;
        }
    return Best;
  }

  void grantWishes(uint32_t Id) {
    release(Id);
    PhysReg Best = findBest(Id);
    Owner.assign(Id, Best ? Best : Pieces[Id].Reg);
  }

  /// Lists the pieces that must make way in `Reg`, each with its new register,
  /// and returns what they lose by that, or `Limit` if it is as much.
  int planDisplacing(uint32_t Id, PhysReg Reg, int Limit) {
    Plan.clear();
    RegUnitMask Unit = State.getUnits(Reg);
    int Loss = 0;
    for (Range R : Owner.ranges(Pieces[Id]))
      for (uint32_t Slot = R.Start;
           (Slot = State.Busy.findFirst(Unit, Slot, R.End)) < R.End;) {
        const Tenants::Lease &Held =
            Owner.Owners.find(findFirstUnit(Unit), Slot);
        uint32_t Other = Held.Piece;
        Slot = Held.Slots.End;
        if (llvm::is_contained(llvm::make_first_range(Plan), Other))
          continue;
        Budget -= Pieces[Other].NumRanges + std::ssize(Needs[Other].Wishes);
        PhysReg New = findBest(Other, Unit);
        if (!New || Plan.size() == MaxDisplaced)
          return Limit;
        Loss += getWorth(Other, Pieces[Other].Reg) - getWorth(Other, New);
        Plan.emplace_back(Other, New);
      }
    return std::min(Loss, Limit);
  }

  void takeCompact(uint32_t Id) {
    const Piece &P = Pieces[Id];
    release(Id);
    RegUnitMask Blocked = Owner.findBlocked(P, State.Fixed) |
                          State.UntouchedUnits | ~State.CompactUnits;
    PhysReg Best = P.Reg;
    int Most = getWorth(Id, P.Reg);
    BestPlan.clear();
    for (PhysReg Reg : State.getOrder(State.Webs[P.Web].Class)) {
      // Pieces in one unit are never live together, so their plans cannot
      // clash.
      RegUnitMask Units = State.getUnits(Reg);
      if ((Units & Blocked) || (Units & (Units - 1)))
        continue;
      int Worth = getWorth(Id, Reg);
      if (Worth -= planDisplacing(Id, Reg, Worth - Most); Worth > Most) {
        Most = Worth;
        Best = Reg;
        std::swap(Plan, BestPlan);
      }
    }
    for (auto [Other, New] : BestPlan) {
      release(Other);
      Owner.assign(Other, New);
    }
    Owner.assign(Id, Best);
  }

  Assigner &Owner;
  Allocation &State;
  const MachineFunction &MF;
  const FlatList<Piece> &Pieces;
  /// By piece.
  std::vector<Need> Needs;
  int64_t Budget = LooksPerSlot * State.getNumSlots();
  std::vector<std::pair<uint32_t, PhysReg>> Plan, BestPlan;
};

void Assigner::compact() { Compactor(*this).run(); }

} // namespace dagsel::regalloc
