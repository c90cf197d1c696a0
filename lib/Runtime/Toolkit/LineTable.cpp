//===- LineTable.cpp - Source lines as LLVM 7 metadata --------------------===//

#include "cccl-mlir/Runtime/LineTable.h"

#include "Errors.h"

#include <algorithm>

using namespace mlir::cccl::runtime;

/// A name ends up in a string of PTX, which is ASCII and has no escapes.
static std::string quote(std::string_view name) {
  std::string plain(name);
  std::ranges::replace_if(
      plain, [](char c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; },
      '?');
  return concat('"', plain.empty() ? "unknown" : plain, '"');
}

static std::string spellFile(std::string_view name) {
  return concat("!DIFile(filename: ", quote(name), ", directory: \"\")");
}

std::string LineTable::beginFunction(std::string_view name,
                                     const SourcePlace &place) {
  functionFile = place.file;
  if (functions.empty())
    unitFile = place.file;
  functions.push_back(concat(
      "distinct !DISubprogram(name: ", quote(name),
      ", file: ", spellFile(place.file), ", line: ", place.line,
      ", type: !DISubroutineType(types: !{}), isDefinition: true, unit: !",
      unit, ")"));
  return concat(" !dbg !", unit + functions.size());
}

std::string LineTable::spellPlace(const SourcePlace &place) const {
  constexpr unsigned kMaxColumn = 0xffff;
  std::string scope = concat("!", unit + functions.size());
  if (place.line != 0 && place.file != functionFile)
    scope = concat("!DILexicalBlockFile(scope: ", scope,
                   ", file: ", spellFile(place.file), ", discriminator: 0)");
  return concat(", !dbg !DILocation(line: ", place.line,
                ", column: ", std::min(place.column, kMaxColumn),
                ", scope: ", scope, ")");
}

std::string LineTable::spellMetadata() const {
  if (functions.empty())
    return {};
  std::string text = concat(
      "!", unit, " = distinct !DICompileUnit(language: DW_LANG_C, file: ",
      spellFile(unitFile),
      ", isOptimized: true, emissionKind: DebugDirectivesOnly)\n",
      "!llvm.dbg.cu = !{!", unit, "}\n");
  size_t node = unit + 1;
  for (const std::string &function : functions)
    text += concat("!", node++, " = ", function, "\n");
  return concat(text, "!", node,
                " = !{i32 1, !\"Debug Info Version\", i32 3}\n",
                "!llvm.module.flags = !{!", node, "}\n");
}
