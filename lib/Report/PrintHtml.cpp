//===- PrintHtml.cpp - A survey as one page -------------------------------===//
//
// The page is Page.html with its style, its script and the data put in. The
// data is JSON in which each kernel is an array, and every string, chain and
// curve is stored once; the script lays out only the rows that are in view.
//
//===----------------------------------------------------------------------===//

#include "DescribeCode.h"
#include "Format.h"
#include "wavefit/Report/Json.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace wavefit;

static constexpr char Page[] =
#include "Page.inc"
    ;

namespace {

/// Numbers distinct JSON values in the order in which they are first seen.
class ValuePool {
public:
  unsigned add(StringRef Json) {
    auto [Entry, IsNew] = Indices.try_emplace(Json, Values.size());
    if (IsNew)
      Values.push_back(Entry->first());
    return Entry->second;
  }
  std::vector<StringRef> Values;

private:
  StringMap<unsigned> Indices;
};

class DataWriter {
public:
  explicit DataWriter(raw_ostream &OS) : OS(OS) {}
  void write(const Survey &S);

private:
  void writeKernel(size_t ObjectIndex, const ObjectReport &Object,
                   const KernelReport &K);
  unsigned addName(const SymbolName *Name) {
    return Names.try_emplace(Name, Names.size()).first->second;
  }
  unsigned addOccupancy(const Processor &Proc, const KernelOccupancy &Waves);
  unsigned addCode(const KernelCode &Code);

  raw_ostream &OS;
  MapVector<const SymbolName *, unsigned> Names;
  ValuePool Pool;
};

} // namespace

static std::string quote(StringRef Text) {
  return quoteJson(Text, /*ForHtml=*/true);
}

/// Steps of [the most VGPRs, the waves that they allow], all else being equal.
static std::string describeCurve(const Processor &Proc, Footprint Use) {
  std::string Json;
  raw_string_ostream OS(Json);
  ListSeparator Comma(",");
  OS << '[';
  for (unsigned Waves = Proc.MaxWavesPerSimd, Last = 0; Waves; --Waves) {
    Use.Vgprs = maxVgprsForWaves(Proc, Use.WaveSize, Waves);
    if (std::exchange(Last, Use.Vgprs) != Use.Vgprs)
      OS << StringRef(Comma) << '[' << Use.Vgprs << ','
         << unsigned(computeOccupancy(Proc, Use).WavesPerSimd) << ']';
  }
  OS << ']';
  return Json;
}

unsigned DataWriter::addOccupancy(const Processor &Proc,
                                  const KernelOccupancy &Waves) {
  std::string Json;
  raw_string_ostream Out(Json);
  Out << "{\"waves\":" << unsigned(Waves.WavesPerSimd)
      << ",\"max\":" << unsigned(Waves.MaxWavesPerSimd)
      << ",\"vgprs\":" << Waves.Use.Vgprs
      << ",\"size\":" << Waves.Use.WorkgroupSize << ",\"limit\":\""
      << join(Waves.limitNames(), ", ")
      << "\",\"text\":" << Pool.add(quote(describeOccupancy(Waves)))
      << ",\"curve\":" << Pool.add(describeCurve(Proc, Waves.Use));
  if (std::optional<Footprint> Next = nextStep(Proc, Waves.Use))
    Out << ",\"next\":[" << Next->Vgprs << ','
        << unsigned(computeOccupancy(Proc, *Next).WavesPerSimd) << ','
        << Pool.add(quote(describeStep(Waves.Use, *Next) + " " +
                          describeGain(Proc, Waves.Use, *Next)))
        << ']';
  Out << '}';
  return Pool.add(Json);
}

/// For each resource: [label, need, whether that is exact, omitted, links].
unsigned DataWriter::addCode(const KernelCode &Code) {
  std::string Json;
  raw_string_ostream Out(Json);
  ListSeparator Comma(",");
  Figures Known = Code.Required.known();
  Out << '[';
  for (Resource R : AllResources) {
    Figure Id = figureOf(R);
    if (!Code.Required.AtLeast[Id].value_or(0))
      continue;
    Out << StringRef(Comma) << "[\""
        << infoOf(R == Resource::Vgprs ? Figure::Vgprs : Id).Label << "\","
        << *Code.Required.AtLeast[Id] << ',' << (Known[Id] ? 1 : 0);
    for (const CallChain &Chain : Code.Chains) {
      if (Chain.Sets != R)
        continue;
      Out << ',' << Chain.Omitted;
      for (const CallChain::Link &Link : Chain.Links)
        Out << ",[" << addName(Link.Function) << ',' << OrNull{Link.Own} << ']';
    }
    Out << ']';
  }
  Out << ']';
  return Pool.add(Json);
}

void DataWriter::writeKernel(size_t ObjectIndex, const ObjectReport &Object,
                             const KernelReport &K) {
  OS << '[' << ObjectIndex << ',' << addName(K.Name);
  for (Figure Id : {Figure::Vgprs, Figure::Agprs, Figure::Sgprs, Figure::Lds,
                    Figure::Scratch, Figure::VgprSpills, Figure::SgprSpills,
                    Figure::DynamicStack})
    OS << ',' << OrNull{K.Declared[Id]};
  OS << ',' << unsigned(K.HasDynamicLds) << ','
     << Pool.add(quote(join(hiddenArgumentNames(K.HiddenArguments), ", ")));
  OS << ','
     << (K.Waves ? utostr(addOccupancy(*Object.Proc, *K.Waves)) : "null");
  OS << ',' << (K.Code ? utostr(addCode(*K.Code)) : "null") << ']';
}

void DataWriter::write(const Survey &S) {
  OS << "{\"schema\": " << ReportSchema;
  printJsonList(OS, 0, "objects", S.Objects, [&](const ObjectReport &Object) {
    OS << '[' << quote(Object.Source) << ',' << quote(Object.Target) << ']';
  });
  printJsonList(OS, 0, "kernels", listKernels(S), [&](KernelRef Ref) {
    writeKernel(Ref.Object - S.Objects.data(), *Ref.Object, *Ref.Kernel);
  });
  printJsonList(
      OS, 0, "names", make_first_range(Names), [&](const SymbolName *Name) {
        OS << '[' << quote(Name->mangled()) << ',' << quote(Name->demangled())
           << ',' << quote(Name->brief()) << ']';
      });
  printJsonList(OS, 0, "pool", Pool.Values,
                [&](StringRef Json) { OS << Json; });
  std::vector<std::string> Problems = S.Errors;
  for (const SurveyGap &Gap : S.Gaps)
    Problems.push_back("'" + Gap.Source + "': " + Gap.Reason);
  printJsonList(OS, 0, "problems", Problems,
                [&](StringRef Text) { OS << quote(Text); });
  OS << '}';
}

void wavefit::printHtml(raw_ostream &OS, const Survey &S) {
  auto [Head, Tail] = StringRef(Page).split("{{data}}");
  OS << Head;
  DataWriter(OS).write(S);
  OS << Tail;
}
