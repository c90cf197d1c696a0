//===- LineTable.cpp - Source lines as LLVM 7 metadata --------------------===//

#include "LineTable.h"

#include "Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::cccl;

using llvm::formatv;

/// Line 0 stands for no line.
static FileLineColLoc getPlace(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  return place ? place
               : FileLineColLoc::get(loc.getContext(), "<unknown>", 0, 0);
}

static std::string spellFile(StringAttr name) {
  // The name ends up in a string of PTX, which is ASCII and has no escapes.
  std::string plain = name.str();
  std::ranges::replace_if(
      plain, [](char c) { return !llvm::isPrint(c) || c == '"' || c == '\\'; },
      '?');
  return formatv(R"(!DIFile(filename: "{0}", directory: ""))",
                 spellString(plain));
}

std::string LineTable::beginFunction(StringRef name, Location loc) {
  FileLineColLoc place = getPlace(loc);
  functionFile = place.getFilename();
  unitFile = unitFile ? unitFile : functionFile;
  functions.push_back(formatv(
      R"(distinct !DISubprogram(name: "{0}", file: {1}, line: {2}, )"
      "type: !DISubroutineType(types: !{{}), isDefinition: true, unit: !{3})",
      spellString(name), spellFile(functionFile), place.getLine(), unit));
  return formatv(" !dbg !{0}", unit + functions.size());
}

std::string LineTable::spellLocation(Location loc) const {
  constexpr unsigned kMaxColumn = 0xffff;
  FileLineColLoc place = getPlace(loc);
  std::string scope = formatv("!{0}", unit + functions.size());
  if (place.getLine() != 0 && place.getFilename() != functionFile)
    scope =
        formatv("!DILexicalBlockFile(scope: {0}, file: {1}, discriminator: 0)",
                scope, spellFile(place.getFilename()));
  return formatv(", !dbg !DILocation(line: {0}, column: {1}, scope: {2})",
                 place.getLine(), std::min(place.getColumn(), kMaxColumn),
                 scope);
}

void LineTable::print(raw_ostream &os) const {
  if (functions.empty())
    return;
  os << formatv(
      "!{0} = distinct !DICompileUnit(language: DW_LANG_C, file: {1}, "
      "isOptimized: true, emissionKind: DebugDirectivesOnly)\n"
      "!llvm.dbg.cu = !{{!{0}}\n",
      unit, spellFile(unitFile));
  size_t node = unit;
  for (const std::string &function : functions)
    os << '!' << ++node << " = " << function << '\n';
  os << formatv("!{0} = !{{i32 1, !\"Debug Info Version\", i32 3}\n"
                "!llvm.module.flags = !{{!{0}}\n",
                ++node);
}
