//===- Outputs.cpp - Where the outputs of a call go -----------------------===//

#include "Outputs.h"

#include "Literal.h"
#include "common/Errors.h"

using namespace llvm;

namespace mlir::cccl::tools {

Expected<Outputs> Outputs::open(ArrayRef<std::string> flags,
                                size_t printLimit) {
  Outputs outputs(printLimit);
  for (StringRef flag : flags)
    if (Error error = outputs.add(flag))
      return error;
  return outputs;
}

Error Outputs::add(StringRef flag) {
  if (flag.empty() || flag == "-") {
    destinations.push_back({.isPrinted = flag == "-"});
    return Error::success();
  }
  if (!flag.consume_front("@"))
    return makeMismatch("@FILE, - or nothing after --output=",
                        "'" + flag.str() + "'");
  for (const Destination &earlier : destinations)
    if (earlier.file && earlier.file->replaces(flag))
      return makeError("two outputs go to '{0}'", flag);
  auto file = OutputFile::create(flag, OutputFile::Content::Binary);
  if (!file)
    return file.takeError();
  destinations.push_back({.isPrinted = false, .file = std::move(*file)});
  return Error::success();
}

Error Outputs::writeTo(const Destination &destination,
                       const Value &value) const {
  if (destination.isPrinted) {
    printLiteral(outs(), value.array, printLimit);
    outs() << '\n';
    return flushStream(outs(), "-");
  }
  if (!destination.file)
    return Error::success();
  if (Error error = writeNpy(destination.file->getStream(), value))
    return error;
  return destination.file->flush();
}

Error Outputs::write(ArrayRef<Value> values) {
  destinations.resize(values.size());
  for (auto [destination, value] : zip_equal(destinations, values))
    if (Error error = writeTo(destination, value))
      return error;
  for (const Destination &destination : destinations)
    if (destination.file)
      if (Error error = destination.file->commit())
        return error;
  return Error::success();
}

} // namespace mlir::cccl::tools
