//===- ProgramFuzzer.cpp - Serialized programs, which never run -----------===//

#include "Compiler/Artifact.h"
#include "Compiler/Fingerprint.h"
#include "Compiler/Recipe.h"
#include "Fuzzer.h"
#include "cccl-mlir/Runtime/Encoding.h"

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

static void readProgram(std::string_view bytes) {
  Result<StoredProgram> stored = StoredProgram::deserialize(bytes);
  if (stored.failed())
    return;
  std::string written = stored->serialize();
  Result<StoredProgram> again = StoredProgram::deserialize(written);
  require(!again.failed() && again->serialize() == written,
          "a program reads back as it is written");
  for (const NamedBytes &encoded : stored->artifacts)
    if (Artifact artifact; decode(encoded.bytes, artifact))
      require(encode(artifact).size() == encoded.bytes.size(),
              "an artifact keeps all that it was read from");
}

void fuzz(std::string_view input) {
  readProgram(input);

  // Again, with the length and the hash that the payload now has.
  constexpr size_t kMagicAndFormatBytes = 24;
  size_t payloadStart = kMagicAndFormatBytes + encode(std::string()).size();
  size_t hashBytes = encode(getHash("")).size();
  if (input.size() < payloadStart + hashBytes)
    return;
  std::string_view payload =
      input.substr(payloadStart, input.size() - payloadStart - hashBytes);
  readProgram(std::string(input.substr(0, kMagicAndFormatBytes)) +
              encode(payload, getHash(payload)));
}
