"""The names and keywords that programs for cuda.compute 1.2 use."""

import importlib
import inspect

import pytest

from cccl_mlir import compute

SORT = "d_in_keys d_out_keys d_in_values? d_out_values? num_items"
SEGMENTS = "num_segments start_offsets_in end_offsets_in"
# One with a question mark may be left out.
KEYWORDS = {
    "reduce_into": "d_in d_out num_items op h_init? determinism?",
    "segmented_reduce": f"d_in d_out {SEGMENTS} op h_init max_segment_size?",
    "exclusive_scan": "d_in d_out op init_value num_items",
    "inclusive_scan": "d_in d_out op init_value? num_items",
    "unary_transform": "d_in d_out op num_items",
    "binary_transform": "d_in1 d_in2 d_out op num_items",
    "merge_sort": f"{SORT} op",
    "radix_sort": f"{SORT} order begin_bit? end_bit?",
    "segmented_sort": f"{SORT.replace('out_keys', 'out_keys?')} {SEGMENTS} order",
    "select": "d_in d_out d_num_selected_out cond num_items",
    "three_way_partition": "d_in d_first_part_out d_second_part_out d_unselected_out "
    "d_num_selected_out select_first_part_op select_second_part_op num_items",
    "unique_by_key": "d_in_keys d_in_items d_out_keys d_out_items d_out_num_selected op num_items",
    "histogram_even": "d_samples d_histogram num_output_levels lower_level upper_level num_samples",
    "lower_bound": "d_data num_items d_values num_values d_out comp?",
    "upper_bound": "d_data num_items d_values num_values d_out comp?",
}
ITERATORS = " ".join(
    f"{kind}Iterator"
    for kind in (
        *("CacheModifiedInput", "Constant", "Counting", "Discard", "Permutation"),
        *("Reverse", "Shuffle", "Transform", "TransformOutput", "Zip"),
    )
)
ALGORITHMS = " ".join(f"{name} make_{name}" for name in KEYWORDS)
NAMES = {
    "": f"{ALGORITHMS} {ITERATORS} DoubleBuffer SortOrder serialize deserialize OpKind Determinism "
    "gpu_struct ProxyArray ProxyValue clear_all_caches clear_pch_cache pch_cache_dir",
    "algorithms": f"{ALGORITHMS} DoubleBuffer SortOrder serialize deserialize",
    "iterators": f"{ITERATORS} IteratorBase",
    "determinism": "Determinism",
    "op": "OpAdapter OpKind RawOp make_op_adapter",
    "struct": "gpu_struct",
    "types": "boolean int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 "
    "struct pointer from_numpy_dtype to_ctypes_type TypeDescriptor",
    "typing": "DeviceArrayLike GpuStruct IteratorT Operator StreamLike",
}


@pytest.mark.parametrize("path", NAMES)
def test_names(path):
    module = getattr(compute, path) if path else compute
    assert module is importlib.import_module(f"cccl_mlir.compute.{path}".rstrip("."))
    assert not [name for name in NAMES[path].split() if not hasattr(module, name)]


@pytest.mark.parametrize("name", KEYWORDS)
def test_keywords(name):
    signature, words = inspect.signature(getattr(compute, name)), KEYWORDS[name].split()
    signature.bind(**{word: None for word in words if not word.endswith("?")})
    signature.bind(**{word.rstrip("?"): None for word in words}, stream=None)
