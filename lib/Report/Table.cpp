//===- Table.cpp - Columns of text that fit a terminal --------------------===//

#include "Table.h"
#include "Format.h"
#include "wavefit/Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace wavefit;

static constexpr unsigned MinNameWidth = 16;
static constexpr unsigned Gutter = 1;

static std::string printable(StringRef Text) {
  return escapeControls(json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
}

static size_t widthOf(StringRef Text) {
  int Width = isASCII(Text) ? -1 : sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

/// Turns "a::b<c::d>::e" into "b<d>::e".
static std::string dropNamespaces(StringRef Name) {
  std::string Result;
  size_t WordStart = 0;
  while (!Name.empty()) {
    if (Name.consume_front("(anonymous namespace)::"))
      continue;
    if (Result.size() > WordStart && Name.consume_front("::")) {
      Result.resize(WordStart);
      continue;
    }
    Result += Name.front();
    if (!isAlnum(Name.front()) && Name.front() != '_' && isASCII(Name.front()))
      WordStart = Result.size();
    Name = Name.drop_front();
  }
  return Result;
}

std::string wavefit::shortenName(const SymbolName &Name, unsigned Width) {
  std::string Text = printable(Name.demangled());
  if (!Width || widthOf(Text) <= Width)
    return Text;
  Text = printable(Name.brief());
  if (widthOf(Text) > Width)
    Text = dropNamespaces(Text);
  if (widthOf(Text) <= Width)
    return Text;
  // The last template arguments often tell two instances apart. No character
  // takes more columns than bytes, so counting bytes is safe.
  constexpr StringLiteral Ellipsis = "...";
  size_t Room = Width - Ellipsis.size();
  size_t HeadEnd = Room - Room / 3, TailStart = Text.size() - Room / 3;
  auto IsInsideCharacter = [&](size_t At) { return (Text[At] & 0xc0) == 0x80; };
  while (IsInsideCharacter(HeadEnd))
    --HeadEnd;
  while (IsInsideCharacter(TailStart))
    ++TailStart;
  return Text.replace(HeadEnd, TailStart - HeadEnd, Ellipsis);
}

Table::Table(StringRef NameTitle, ArrayRef<Column> Columns)
    : NameTitle(NameTitle), Columns(Columns) {
  for (const Column &C : Columns)
    Widths.push_back(C.IsOptional ? 0 : C.Title.size());
}

void Table::addRow(const SymbolName &Name, ArrayRef<std::string> Cells) {
  Line &Row = Lines.emplace_back(Line{&Name});
  for (auto [Cell, C, Width] : zip_equal(Cells, Columns, Widths)) {
    (Row.Text += Cell) += '\t';
    if (!Cell.empty() && Cell != "-")
      Width = std::max({Width, Cell.size(), C.Title.size()});
  }
}

void Table::addHeading(StringRef Text) {
  Lines.push_back({nullptr, printable(Text)});
}

void Table::printCells(raw_ostream &OS, StringRef Cells) const {
  size_t Owed = 0; // Spaces are held back, so that no line ends in one.
  for (auto [C, Width] : zip(Columns, Widths)) {
    StringRef Cell;
    std::tie(Cell, Cells) = Cells.split('\t');
    if (!Width)
      continue;
    size_t Padding = Width - Cell.size();
    Owed += Gutter + (C.IsLeftAligned ? 1 : Padding);
    if (!Cell.empty())
      OS << indent(std::exchange(Owed, 0)) << Cell;
    Owed += C.IsLeftAligned ? Padding : 0;
  }
  OS << '\n';
}

void Table::print(raw_ostream &OS, unsigned Width) const {
  size_t Taken = 0;
  std::string Titles;
  for (auto [C, ColumnWidth] : zip(Columns, Widths)) {
    Taken += ColumnWidth ? ColumnWidth + Gutter + C.IsLeftAligned : 0;
    (Titles += C.Title) += '\t';
  }
  size_t Limit =
      Width ? std::max<size_t>(Width, Taken + MinNameWidth) - Taken : 0;
  // One very long name must not push every other row's figures out of sight.
  size_t PadLimit = Width ? Limit : 120;
  size_t NameWidth = NameTitle.size();
  for (const Line &L : Lines)
    if (L.Name && NameWidth < PadLimit)
      NameWidth = std::clamp(widthOf(printable(L.Name->demangled())), NameWidth,
                             PadLimit);

  printInParallel(OS, Lines.size(), [&](raw_ostream &Out, size_t I) {
    auto PrintRow = [&](StringRef Name, StringRef Cells) {
      Out << Name << indent(NameWidth - std::min(NameWidth, widthOf(Name)));
      printCells(Out, Cells);
    };
    const Line &L = Lines[I];
    if (!L.Name)
      Out << (I ? "\n" : "") << L.Text << '\n';
    if (!L.Name || !I)
      PrintRow(NameTitle, Titles);
    if (L.Name)
      PrintRow(shortenName(*L.Name, Limit), L.Text);
  });
}
