//===- Recipe.cpp - What a program is made from, and stored as ------------===//

#include "Recipe.h"

#include "Errors.h"
#include "Fingerprint.h"
#include "cccl-mlir/Runtime/Encoding.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

constexpr std::string_view kMagic = "\x89"
                                    "cccl program\r\n\x1a";
constexpr uint64_t kFormat = 1;

static Error damaged() {
  return invalid("the serialized program is truncated or damaged");
}

std::string Recipe::encode() const {
  return runtime::encode(name, source, options.getSettings(), options.ltoIr,
                         options.cudaSources, options.hostLibraries);
}

static Result<Recipe> decodeRecipe(std::string_view bytes) {
  Recipe recipe;
  CompileOptions &options = recipe.options;
  std::vector<NamedBytes> settings;
  if (!decode(bytes, recipe.name, recipe.source, settings, options.ltoIr,
              options.cudaSources, options.hostLibraries))
    return damaged();
  for (const auto &[name, value] : settings)
    if (Status status = options.set(name, value); status.failed())
      return invalid("the serialized program needs a later release: " +
                     status.error().message);
  if (options.device.value_or(Device::Auto) == Device::Auto)
    return damaged();
  return recipe;
}

std::string StoredProgram::serialize() const {
  std::string payload = encode(recipe.encode(), artifacts);
  return std::string(kMagic) + encode(kFormat, payload, getHash(payload));
}

Result<StoredProgram> StoredProgram::deserialize(std::string_view bytes) {
  if (!bytes.starts_with(kMagic))
    return invalid("these bytes are not a serialized program");
  Decoder read(bytes.substr(kMagic.size()));
  uint64_t format = 0;
  read(format);
  if (format > kFormat)
    return invalid("the serialized program has format " + Twine(format) +
                   ", but this release reads formats up to " + Twine(kFormat));

  std::string_view payload, hash, recipeBytes;
  std::vector<NamedBytes> artifacts;
  read(payload, hash);
  if (format != kFormat || !read.atEnd() || hash != getHash(payload) ||
      !decode(payload, recipeBytes, artifacts))
    return damaged();
  Result<Recipe> recipe = decodeRecipe(recipeBytes);
  if (recipe.failed())
    return recipe.error();
  return StoredProgram{std::move(*recipe), std::move(artifacts)};
}
