//===- Why.cpp - What sets a kernel's figures -----------------------------===//

#include "wavefit/Report/Why.h"
#include "DescribeCode.h"
#include "Format.h"
#include "SourceLines.h"
#include "wavefit/Analysis/Reach.h"
#include "wavefit/Object/Kernels.h"
#include "wavefit/Support/Demangle.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using namespace llvm;
using namespace wavefit;

static constexpr size_t MaxListed = 10;
static constexpr size_t MaxChainLines = 64;

namespace {

class Explainer {
public:
  Explainer(raw_ostream &OS, const Inspection &In, size_t Index,
            const SourceLines &Lines)
      : OS(OS), In(In), Report(In.Report.Kernels[Index]),
        Kernel(*In.Declared[Index]), Index(In.ProgramIndex[Index]),
        Lines(Lines) {}

  void print();

private:
  const Program &program() const { return In.Needs->program(); }
  FunctionId entry() const { return program().Kernels[*Index].Entry; }
  std::string nameOf(FunctionId Id) const;
  uint64_t ownUse(FunctionId Id, Resource R) const;

  void printResource(Resource R, const DerivedFigures &Required);
  void printChain(Resource R);
  void printGain(const DerivedFigures *Required);
  std::string describeCuts(Resource R, uint64_t Limit, StringRef Unit) const;
  SmallVector<std::string, 2> vectorOptions(unsigned Limit) const;

  raw_ostream &OS;
  const Inspection &In;
  const KernelReport &Report;
  const DeclaredKernel &Kernel;
  std::optional<unsigned> Index;
  const SourceLines &Lines;
};

/// How closely a kernel's name matches what the user typed; the best first.
enum class Closeness { Exact, WithoutParameters, WithoutTemplate, Part, None };

} // namespace

std::string Explainer::nameOf(FunctionId Id) const {
  const Function &F = program().Functions[Id];
  return escapeControls(F.Name.empty() ? F.displayName()
                                       : demangleFunctionName(F.Name));
}

uint64_t Explainer::ownUse(FunctionId Id, Resource R) const {
  return ownFigures(*In.Needs, Id).AtLeast[figureOf(R)].value_or(0);
}

void Explainer::printChain(Resource R) {
  std::vector<FunctionId> Chain = In.Needs->chain(entry(), R);
  for (auto [Depth, Id] : enumerate(Chain)) {
    constexpr size_t Half = MaxChainLines / 2;
    if (Depth >= Half && Depth + Half < Chain.size()) {
      if (Depth == Half)
        OS << "    ... " << countOf(Chain.size() - MaxChainLines, "more call")
           << '\n';
      continue;
    }
    const Function &F = program().Functions[Id];
    OS << "    " << (Depth ? "-> " : "") << nameOf(Id);
    if (Depth &&
        !is_contained(program().Functions[Chain[Depth - 1]].Callees, Id))
      OS << " (through a pointer)";
    if (!F.IsDefined)
      OS << ": undefined";
    else if (R == Resource::DynamicStack)
      OS << (F.HasDynamicAlloca          ? ": dynamic alloca"
             : Depth + 1 == Chain.size() ? ": recursion"
                                         : "");
    else if (R == Resource::Stack && !F.FrameBytes)
      OS << ": frame not stated";
    else
      OS << ": " << ownUse(Id, R);
    if (std::string Place = Lines.locate(F.Address); !Place.empty())
      OS << " at " << Place;
    OS << '\n';
  }
}

void Explainer::printResource(Resource R, const DerivedFigures &Required) {
  Figure Id = figureOf(R);
  std::optional<uint64_t> Needed = Required.AtLeast[Id],
                          Declared = Report.Declared[Id];
  if (R == Resource::Vgprs && !Kernel.Metadata)
    Declared =
        Report.Declared[In.Report.Proc->hasUnifiedFile() ? Figure::AccumOffset
                                                         : Figure::Vgprs];
  if (!Needed || ((R == Resource::DynamicStack || R == Resource::Agprs) &&
                  !*Needed && !Declared.value_or(0)))
    return;
  bool IsBound =
      !Required.known()[Id] ||
      (R == Resource::Stack && Required.AtLeast[Figure::DynamicStack] == 1u);
  OS << "  " << infoOf(R == Resource::Vgprs ? Figure::Vgprs : Id).Label << ": ";
  if (R == Resource::DynamicStack) {
    OS << (*Needed   ? "needed"
           : IsBound ? "perhaps needed"
                     : "not needed")
       << (Declared == 1u ? ", declared\n" : ", not declared\n");
  } else {
    OS << (IsBound ? "at least " : "") << *Needed
       << (R == Resource::Stack ? " bytes per lane"
           : R == Resource::Lds ? " bytes"
                                : "")
       << " needed";
    if (Declared)
      OS << ", " << *Declared << " declared";
    if (R == Resource::Lds && Report.HasDynamicLds)
      OS << "; the launch adds more";
    OS << '\n';
  }
  if (*Needed)
    printChain(R);
}

/// "f: 130 to 128 VGPRs", for every function that the kernel reaches and that
/// is over \p Limit: lowering only the largest would gain nothing.
std::string Explainer::describeCuts(Resource R, uint64_t Limit,
                                    StringRef Unit) const {
  std::vector<std::pair<uint64_t, FunctionId>> Over;
  for (FunctionId Id : reachableFrom(program(), entry()))
    if (uint64_t Own = ownUse(Id, R); Own > Limit)
      Over.emplace_back(Own, Id);
  stable_sort(Over, [](auto A, auto B) { return A.first > B.first; });
  SmallVector<std::string> Cuts;
  for (auto [Own, Id] : ArrayRef(Over).take_front(MaxListed))
    Cuts.push_back(
        (nameOf(Id) + ": " + Twine(Own) + " to " + Twine(Limit) + " " + Unit)
            .str());
  if (Over.size() > MaxListed)
    Cuts.push_back(countOf(Over.size() - MaxListed, "more function") +
                   " likewise");
  return join(Cuts, "\n");
}

/// Changes that must all be made are kept one to a line until they are printed.
static std::string joinPresent(ArrayRef<std::string> Parts) {
  return join(make_filter_range(Parts, [](StringRef P) { return !P.empty(); }),
              "\n");
}

/// The ways to bring the vector registers down to \p Limit.
SmallVector<std::string, 2> Explainer::vectorOptions(unsigned Limit) const {
  const Registers &Regs = In.Needs->kernel(*Index).Total.Regs;
  auto Cut = [&](unsigned Vgprs, unsigned Agprs) {
    return joinPresent({describeCuts(Resource::Vgprs, Vgprs, "VGPRs"),
                        describeCuts(Resource::Agprs, Agprs, "AGPRs")});
  };
  if (!In.Report.Proc->hasUnifiedFile() || !Regs.Agprs)
    return {Cut(Limit, Limit)};
  SmallVector<std::string, 2> Options;
  if (unsigned Agprs = alignTo(Regs.Agprs, 4); Agprs < Limit)
    Options.push_back(Cut(Limit - Agprs, Agprs));
  if (unsigned Offset = accumOffset(Regs.Vgprs); Offset <= Limit)
    Options.push_back(Cut(Offset, Limit - Offset));
  if (Options.empty())
    Options.push_back(Cut(Limit / 2, Limit / 2));
  return Options;
}

void Explainer::printGain(const DerivedFigures *Required) {
  const Processor &Proc = *In.Report.Proc;
  Footprint Use = Report.Waves->Use;
  if (Required) {
    // A descriptor that is too small has an occupancy that no fix will keep.
    auto Raise = [&](uint32_t &Field, Figure Id) {
      Field = std::clamp<uint64_t>(*Required->AtLeast[Id], Field, UINT32_MAX);
    };
    Raise(Use.Vgprs, Figure::Vgprs);
    Raise(Use.Sgprs, Figure::Sgprs);
    Raise(Use.LdsBytes, Figure::Lds);
    KernelOccupancy Sound{computeOccupancy(Proc, Use), Use};
    if (Sound.WavesPerSimd != Report.Waves->WavesPerSimd)
      OS << "  with what the code needs: " << describeOccupancy(Sound) << '\n';
  }
  std::optional<Footprint> Next = nextStep(Proc, Use);
  if (!Next) {
    OS << "  the hardware holds no more waves\n";
    return;
  }
  OS << "  to gain a wave:\n";
  std::string Gain = describeGain(Proc, Use, *Next);
  if (!Required) {
    OS << "    " << describeStep(Use, *Next) << ' ' << Gain << '\n';
    return;
  }
  // Where no function is over the limit, the descriptor alone is.
  auto OrDescriptor = [&](std::string Cuts, uint32_t Footprint::*Field) {
    Footprint Changed = Use;
    Changed.*Field = *Next.*Field;
    return !Cuts.empty() || Use.*Field == *Next.*Field
               ? Cuts
               : "the descriptor, which reserves more than the code needs: " +
                     describeStep(Use, Changed);
  };
  Footprint Others = Use;
  Others.LdsBytes = Next->LdsBytes;
  Others.WorkgroupSize = Next->WorkgroupSize;
  std::string Scalar =
      OrDescriptor(Next->Sgprs < Use.Sgprs
                       ? describeCuts(Resource::Sgprs, Next->Sgprs, "SGPRs")
                       : "",
                   &Footprint::Sgprs);
  SmallVector<std::string, 2> Options{""};
  if (Next->Vgprs < Use.Vgprs)
    Options = vectorOptions(Next->Vgprs);
  for (auto [Position, Option] : enumerate(Options)) {
    std::string Changes = joinPresent({OrDescriptor(Option, &Footprint::Vgprs),
                                       Scalar, describeStep(Use, Others)});
    bool IsShort = Changes.size() <= 60 || !StringRef(Changes).contains('\n');
    OS << "    " << (Position ? "or " : "");
    interleave(split(Changes, '\n'), OS, IsShort ? " and " : "\n      and ");
    OS << (IsShort ? " " : "\n      ") << Gain << '\n';
  }
}

void Explainer::print() {
  OS << escapeControls(Report.Name->demangled()) << "\n  in "
     << escapeControls(In.Report.Source) << ", for " << In.Report.Target
     << "\n  occupancy: "
     << (Report.Waves ? describeOccupancy(*Report.Waves) : "unknown") << '\n';
  std::optional<DerivedFigures> Required;
  if (Index) {
    Required = requiredFigures(*In.Needs, *Index, Kernel);
    for (Resource R : AllResources)
      printResource(R, *Required);
    for (const Problem &P : In.Needs->problems(*Index))
      OS << "  " << (P.isUnbounded() ? "not bounded: " : "fault: ")
         << escapeControls(P.Cause) << '\n';
  } else {
    for (const FigureInfo &Info :
         allFigures().take_front(unsigned(Figure::DynamicStack)))
      if (std::optional<uint64_t> Value = Report.Declared[Info.Id])
        OS << "  " << Info.Label << ": " << *Value << " declared\n";
  }
  if (Report.Waves)
    printGain(Required ? &*Required : nullptr);
}

static Closeness compareName(const SymbolName &Name, StringRef Wanted) {
  if (Name.mangled() == Wanted || Name.demangled() == Wanted)
    return Closeness::Exact;
  if (!Name.demangled().contains(Wanted) && !Name.mangled().contains(Wanted))
    return Closeness::None;
  if (Name.brief() == Wanted)
    return Closeness::WithoutParameters;
  for (StringRef Spelling : {Name.brief(), Name.brief().split('<').first})
    if (Spelling.consume_back(Wanted) &&
        (Spelling.empty() || Spelling.ends_with("::")))
      return Closeness::WithoutTemplate;
  return Closeness::Part;
}

/// The names in \p S that are closest to \p Wanted, and how close they are.
static std::pair<Closeness, std::set<std::string>>
findClosest(const Survey &S, StringRef Wanted) {
  Closeness Best = Closeness::None;
  std::set<std::string> Names;
  for (auto [Object, Kernel] : listKernels(S)) {
    Closeness Match = compareName(*Kernel->Name, Wanted);
    if (Match < Best)
      Names.clear();
    Best = std::min(Best, Match);
    if (Match == Best && Match != Closeness::None)
      Names.insert(Kernel->Name->mangled().str());
  }
  return {Best, std::move(Names)};
}

static Error noSuchKernel(const Survey &S, const SurveyFilter &Filter,
                          StringRef Path, StringRef Wanted,
                          std::set<std::string> Similar) {
  if (!S.numKernels())
    return makeFileError(Path, S.explainEmpty(Filter));
  std::string Message = "no kernel is named '" + escapeControls(Wanted) + "'";
  StringRef Lead = Similar.empty() ? "\nthere is " : "\ndid you mean ";
  if (Similar.empty())
    for (auto [Object, Kernel] : listKernels(S))
      Similar.insert(Kernel->Name->mangled().str());
  for (auto [Position, Name] : enumerate(Similar))
    if (Position < MaxListed)
      Message += Lead.str() + quoteSymbol(Name);
  if (Similar.size() > MaxListed)
    Message += "\nand " + utostr(Similar.size() - MaxListed) +
               " more; 'wavefit report' lists them";
  return makeFileError(Path, Message);
}

Explanation wavefit::explainKernel(const std::string &Path, StringRef Name,
                                   SurveyOptions Opts) {
  // The names are cheap to list, and spare the code of most objects a reading.
  Name.consume_back(DescriptorSuffix);
  Opts.Depth = SurveyDepth::Declared;
  Survey Listed = surveyFiles(Path, Opts);
  auto [Match, Names] = findClosest(Listed, Name);
  if (Match >= Closeness::Part) {
    if (Listed.numKernels() || Listed.Errors.empty())
      Listed.Errors.push_back(
          toString(noSuchKernel(Listed, Opts.Filter, Path, Name, Names)));
    return {"", std::move(Listed)};
  }

  std::mutex Lock;
  std::map<size_t, std::string> Texts;
  Opts.Depth = SurveyDepth::Inspect;
  Opts.Filter.AcceptsKernel = [&Names = Names](const SymbolName &Kernel) {
    return Names.count(Kernel.mangled().str()) != 0;
  };
  Opts.Inspect = [&](const Inspection &In) {
    std::string Text;
    raw_string_ostream Out(Text);
    SourceLines Lines(In.Object);
    for (size_t I = 0; I != In.Report.Kernels.size(); ++I)
      Explainer(I ? Out << '\n' : Out, In, I, Lines).print();
    std::lock_guard<std::mutex> Guard(Lock);
    Texts[In.Position] = std::move(Text);
  };
  Survey Explained = surveyFiles(Path, Opts);
  return {join(make_second_range(Texts), "\n"), std::move(Explained)};
}
