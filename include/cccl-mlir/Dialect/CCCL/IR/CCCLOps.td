//===- CCCLOps.td - All ops of the cccl dialect ------------*- tablegen -*-===//

#ifndef CCCL_OPS_TD
#define CCCL_OPS_TD

include "cccl-mlir/Dialect/CCCL/IR/CacheOps.td"
include "cccl-mlir/Dialect/CCCL/IR/ElementOps.td"
include "cccl-mlir/Dialect/CCCL/IR/FoldOps.td"
include "cccl-mlir/Dialect/CCCL/IR/HistogramOps.td"
include "cccl-mlir/Dialect/CCCL/IR/IteratorOps.td"
include "cccl-mlir/Dialect/CCCL/IR/LineOps.td"
include "cccl-mlir/Dialect/CCCL/IR/MapOps.td"
include "cccl-mlir/Dialect/CCCL/IR/OperatorOps.td"
include "cccl-mlir/Dialect/CCCL/IR/ReindexingIteratorOps.td"
include "cccl-mlir/Dialect/CCCL/IR/RuntimeOps.td"
include "cccl-mlir/Dialect/CCCL/IR/SelectionOps.td"
include "cccl-mlir/Dialect/CCCL/IR/SortingOps.td"

#endif // CCCL_OPS_TD
