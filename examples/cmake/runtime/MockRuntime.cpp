//===- MockRuntime.cpp - A HIP runtime that runs nothing ------------------===//
//
// Takes a program's registrations as the real runtime does, and finds each
// kernel and variable by name in every code object of its bundle. A launch
// prints what the kernel's descriptors reserve. Whatever is missing ends the
// program. It trusts its input, which is the program itself.
//
//===----------------------------------------------------------------------===//

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <elf.h>
#include <map>
#include <string>

namespace {

/// Code objects, by target.
using Bundle = std::map<std::string, const char *>;

struct Kernel {
  const Bundle *Code;
  std::string Name;
};

struct Dim3 {
  unsigned X, Y, Z;
};

std::map<const void *, Kernel> &kernels() {
  static std::map<const void *, Kernel> Registered;
  return Registered;
}

template <typename T> T load(const char *Bytes, size_t Index = 0) {
  T Value;
  std::memcpy(&Value, Bytes + Index * sizeof(T), sizeof(T));
  return Value;
}

[[noreturn]] void fail(const std::string &Message) {
  std::fprintf(stderr, "mock runtime: %s\n", Message.c_str());
  std::exit(1);
}

/// The bytes of the exported symbol \p Name.
const char *findSymbol(const char *Elf, const std::string &Name) {
  auto Header = load<Elf64_Ehdr>(Elf);
  auto Section = [&](size_t Index) {
    return load<Elf64_Shdr>(Elf + Header.e_shoff, Index);
  };
  for (size_t I = 0; I != Header.e_shnum; ++I) {
    Elf64_Shdr Table = Section(I);
    if (Table.sh_type != SHT_DYNSYM)
      continue;
    const char *Names = Elf + Section(Table.sh_link).sh_offset;
    for (size_t J = 0; J != Table.sh_size / sizeof(Elf64_Sym); ++J) {
      auto Symbol = load<Elf64_Sym>(Elf + Table.sh_offset, J);
      if (Symbol.st_shndx == SHN_UNDEF || Name != Names + Symbol.st_name)
        continue;
      Elf64_Shdr Home = Section(Symbol.st_shndx);
      return Elf + Home.sh_offset + (Symbol.st_value - Home.sh_addr);
    }
  }
  fail("a code object does not export " + Name);
}

} // namespace

extern "C" {

Bundle *__hipRegisterFatBinary(const char *Wrapper) {
  const char *Start = load<const char *>(Wrapper, 1);
  const std::string Magic = "__CLANG_OFFLOAD_BUNDLE__";
  if (std::strncmp(Start, Magic.c_str(), Magic.size()))
    fail("only a bundle that is not compressed can be read");
  auto *Result = new Bundle;
  const char *Entry = Start + Magic.size() + 8;
  for (auto Left = load<uint64_t>(Start + Magic.size()); Left; --Left) {
    std::string Id(Entry + 24, load<uint64_t>(Entry, 2));
    if (size_t Target = Id.find("gfx"); Target != std::string::npos)
      (*Result)[Id.substr(Target)] = Start + load<uint64_t>(Entry);
    Entry += 24 + Id.size();
  }
  return Result;
}

void __hipUnregisterFatBinary(Bundle *Code) { delete Code; }

void __hipRegisterFunction(const Bundle *Code, const void *Handle, char *,
                           const char *Name, ...) {
  for (const auto &[Target, Elf] : *Code)
    findSymbol(Elf, Name + std::string(".kd"));
  kernels()[Handle] = {Code, Name};
}

void __hipRegisterVar(const Bundle *Code, void *, char *, const char *Name,
                      ...) {
  for (const auto &[Target, Elf] : *Code) {
    findSymbol(Elf, Name);
    std::printf("variable %s on %s\n", Name, Target.c_str());
  }
}

// The new offload driver's registration code names these in any program.
void __hipRegisterManagedVar() { fail("there are no managed variables"); }
void __hipRegisterSurface() { fail("there are no surfaces"); }
void __hipRegisterTexture() { fail("there are no textures"); }

int __hipPushCallConfiguration(Dim3, Dim3, size_t, void *) { return 0; }
int __hipPopCallConfiguration(Dim3 *, Dim3 *, size_t *, void **) { return 0; }

int hipLaunchKernel(const void *Handle, Dim3, Dim3, void **, size_t, void *) {
  auto Found = kernels().find(Handle);
  if (Found == kernels().end())
    fail("the kernel was never registered");
  const Kernel &Launched = Found->second;
  for (const auto &[Target, Elf] : *Launched.Code) {
    const char *Descriptor = findSymbol(Elf, Launched.Name + ".kd");
    std::printf("kernel %s on %s: %u VGPR blocks, %u B of LDS, %u B of %s "
                "stack\n",
                Launched.Name.c_str(), Target.c_str(),
                (load<uint32_t>(Descriptor, 12) & 63) + 1,
                load<uint32_t>(Descriptor, 0), load<uint32_t>(Descriptor, 1),
                load<uint32_t>(Descriptor, 14) & 1 << 11 ? "dynamic" : "fixed");
  }
  return 0;
}
}
