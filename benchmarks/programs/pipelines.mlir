// Array code as a front end gives it: one op for each step, and nothing fused.

!vector = tensor<?xf32>
!matrix = tensor<?x?xf32>
!scalar = tensor<f32>
!mask = tensor<?xi1>

func.func private @empty_like(%x: !vector) -> !vector {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : !vector
  %empty = tensor.empty(%n) : !vector
  return %empty : !vector
}

func.func private @full_like(%x: !vector, %value: f32) -> !vector {
  %empty = call @empty_like(%x) : (!vector) -> !vector
  %full = linalg.fill ins(%value : f32) outs(%empty : !vector) -> !vector
  return %full : !vector
}

func.func private @sum(%x: !vector) -> !scalar {
  %zero = arith.constant dense<0.0> : !scalar
  %sum = linalg.reduce { arith.addf } ins(%x : !vector) outs(%zero : !scalar) dimensions = [0]
  return %sum : !scalar
}

func.func private @min(%x: !vector) -> !scalar {
  %most = arith.constant dense<0x7F800000> : !scalar
  %min = linalg.reduce { arith.minimumf } ins(%x : !vector) outs(%most : !scalar) dimensions = [0]
  return %min : !scalar
}

func.func private @max(%x: !vector) -> !scalar {
  %least = arith.constant dense<0xFF800000> : !scalar
  %max = linalg.reduce { arith.maximumf } ins(%x : !vector) outs(%least : !scalar) dimensions = [0]
  return %max : !scalar
}

func.func private @cumsum(%x: !vector) -> !vector {
  %empty = call @empty_like(%x) : (!vector) -> !vector
  %sums = cccl.scan ins(%x : !vector) outs(%empty : !vector)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return %sums : !vector
}

// x[keep]
func.func private @filter(%x: !vector, %keep: !mask) -> !vector {
  %empty = call @empty_like(%x) : (!vector) -> !vector
  %no_count = tensor.empty() : tensor<i64>
  %front, %count = cccl.select ins(%x, %keep : !vector, !mask) outs(%empty : !vector)
      out_count(%no_count : tensor<i64>)
  %number = tensor.extract %count[] : tensor<i64>
  %length = arith.index_cast %number : i64 to index
  %kept = tensor.extract_slice %front[0][%length][1] : !vector to !vector
  return %kept : !vector
}

func.func private @empty_like_matrix(%x: !matrix) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %height = tensor.dim %x, %c0 : !matrix
  %width = tensor.dim %x, %c1 : !matrix
  %empty = tensor.empty(%height, %width) : !matrix
  return %empty : !matrix
}

func.func private @row_means(%x: !matrix) -> !vector {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %height = tensor.dim %x, %c0 : !matrix
  %width = tensor.dim %x, %c1 : !matrix
  %zeros = tensor.splat %zero[%height] : !vector
  %sums = linalg.reduce { arith.addf } ins(%x : !matrix) outs(%zeros : !vector) dimensions = [1]
  %integer = arith.index_cast %width : index to i64
  %real = arith.sitofp %integer : i64 to f32
  %widths = tensor.splat %real[%height] : !vector
  %means = arith.divf %sums, %widths : !vector
  return %means : !vector
}

// ((x - y)**2).sum()
func.func @squared_distance(%x: !vector, %y: !vector) -> !scalar {
  %difference = arith.subf %x, %y : !vector
  %square = arith.mulf %difference, %difference : !vector
  %sum = call @sum(%square) : (!vector) -> !scalar
  return %sum : !scalar
}

// x.min(), x.max(), x.sum(), (x * x).sum()
func.func @statistics(%x: !vector) -> (!scalar, !scalar, !scalar, !scalar) {
  %min = call @min(%x) : (!vector) -> !scalar
  %max = call @max(%x) : (!vector) -> !scalar
  %sum = call @sum(%x) : (!vector) -> !scalar
  %square = arith.mulf %x, %x : !vector
  %squares = call @sum(%square) : (!vector) -> !scalar
  return %min, %max, %sum, %squares : !scalar, !scalar, !scalar, !scalar
}

// sqrt(cumsum(x * y))
func.func @root_of_cumsum(%x: !vector, %y: !vector) -> !vector {
  %product = arith.mulf %x, %y : !vector
  %sums = call @cumsum(%product) : (!vector) -> !vector
  %roots = math.sqrt %sums : !vector
  return %roots : !vector
}

// k = (x < .5) & (y > .2); (x[k] * y[k]).sum()
func.func @masked_sum(%x: !vector, %y: !vector) -> !scalar {
  %half = arith.constant 0.5 : f32
  %fifth = arith.constant 0.2 : f32
  %halves = call @full_like(%x, %half) : (!vector, f32) -> !vector
  %fifths = call @full_like(%y, %fifth) : (!vector, f32) -> !vector
  %low = arith.cmpf olt, %x, %halves : !vector
  %high = arith.cmpf ogt, %y, %fifths : !vector
  %keep = arith.andi %low, %high : !mask
  %kept_x = call @filter(%x, %keep) : (!vector, !mask) -> !vector
  %kept_y = call @filter(%y, %keep) : (!vector, !mask) -> !vector
  %product = arith.mulf %kept_x, %kept_y : !vector
  %sum = call @sum(%product) : (!vector) -> !scalar
  return %sum : !scalar
}

// (x * 2)[y < .5]
func.func @map_filter(%x: !vector, %y: !vector) -> !vector {
  %two = arith.constant 2.0 : f32
  %half = arith.constant 0.5 : f32
  %twos = call @full_like(%x, %two) : (!vector, f32) -> !vector
  %halves = call @full_like(%y, %half) : (!vector, f32) -> !vector
  %doubled = arith.mulf %x, %twos : !vector
  %keep = arith.cmpf olt, %y, %halves : !vector
  %kept = call @filter(%doubled, %keep) : (!vector, !mask) -> !vector
  return %kept : !vector
}

// h[i] = x[i] * h[i - 1] + y[i]
func.func @recurrence(%x: !vector, %y: !vector) -> !vector {
  %empty = call @empty_like(%x) : (!vector) -> !vector
  %scales, %h = cccl.scan ins(%x, %y : !vector, !vector) outs(%empty, %empty : !vector, !vector)
    operator (%x0: f32, %y0: f32, %x1: f32, %y1: f32) {
      %scale = arith.mulf %x0, %x1 : f32
      %carried = arith.mulf %x1, %y0 : f32
      %shift = arith.addf %carried, %y1 : f32
      cccl.yield %scale, %shift : f32, f32
    }
  return %h : !vector
}

// argsort(abs(x - .5))
func.func @argsort(%x: !vector) -> tensor<?xi64> {
  %c0 = arith.constant 0 : index
  %half = arith.constant 0.5 : f32
  %halves = call @full_like(%x, %half) : (!vector, f32) -> !vector
  %difference = arith.subf %x, %halves : !vector
  %distance = math.absf %difference : !vector
  %n = tensor.dim %x, %c0 : !vector
  %positions = tensor.generate %n {
  ^bb0(%i: index):
    %position = arith.index_cast %i : index to i64
    tensor.yield %position : i64
  } : tensor<?xi64>
  %no_keys = tensor.empty(%n) : !vector
  %no_order = tensor.empty(%n) : tensor<?xi64>
  %keys, %order = cccl.sort by [float] ins(%distance, %positions : !vector, tensor<?xi64>)
      outs(%no_keys, %no_order : !vector, tensor<?xi64>)
  return %order : tensor<?xi64>
}

// sort(x, axis=1)
func.func @sort_rows(%x: !matrix) -> !matrix {
  %empty = call @empty_like_matrix(%x) : (!matrix) -> !matrix
  %sorted = cccl.sort by [float] along [1] ins(%x : !matrix) outs(%empty : !matrix)
  return %sorted : !matrix
}

// sort(x)[-1000:]
func.func @largest(%x: !vector) -> tensor<1000xf32> {
  %c0 = arith.constant 0 : index
  %c1000 = arith.constant 1000 : index
  %empty = call @empty_like(%x) : (!vector) -> !vector
  %sorted = cccl.sort by [float] ins(%x : !vector) outs(%empty : !vector)
  %n = tensor.dim %sorted, %c0 : !vector
  %start = arith.subi %n, %c1000 : index
  %largest = tensor.extract_slice %sorted[%start][1000][1] : !vector to tensor<1000xf32>
  return %largest : tensor<1000xf32>
}

func.func @softmax(%x: !matrix) -> !matrix {
  %empty = call @empty_like_matrix(%x) : (!matrix) -> !matrix
  %softmax = linalg.softmax dimension(1) ins(%x : !matrix) outs(%empty : !matrix) -> !matrix
  return %softmax : !matrix
}

// d = x - x.mean(1)[:, None]; d / sqrt((d * d).mean(1))[:, None]
func.func @z_score(%x: !matrix) -> !matrix {
  %empty = call @empty_like_matrix(%x) : (!matrix) -> !matrix
  %mean = call @row_means(%x) : (!matrix) -> !vector
  %means = linalg.broadcast ins(%mean : !vector) outs(%empty : !matrix) dimensions = [1]
  %centred = arith.subf %x, %means : !matrix
  %square = arith.mulf %centred, %centred : !matrix
  %variance = call @row_means(%square) : (!matrix) -> !vector
  %deviation = math.sqrt %variance : !vector
  %deviations = linalg.broadcast ins(%deviation : !vector) outs(%empty : !matrix) dimensions = [1]
  %score = arith.divf %centred, %deviations : !matrix
  return %score : !matrix
}

// p = x * y; p, p.sum()
func.func @product_and_sum(%x: !vector, %y: !vector) -> (!vector, !scalar) {
  %product = arith.mulf %x, %y : !vector
  %sum = call @sum(%product) : (!vector) -> !scalar
  return %product, %sum : !vector, !scalar
}

// x.sum(), histogram(x, 256, (0, 1))
func.func @sum_and_histogram(%x: !vector) -> (!scalar, tensor<256xi32>) {
  %sum = call @sum(%x) : (!vector) -> !scalar
  %lower = arith.constant 0.0 : f32
  %upper = arith.constant 1.0 : f32
  %empty = tensor.empty() : tensor<256xi32>
  %counts = cccl.histogram range(%lower, %upper : f32, f32) ins(%x : !vector)
      outs(%empty : tensor<256xi32>)
  return %sum, %counts : !scalar, tensor<256xi32>
}

// cumsum(x), x.max()
func.func @cumsum_and_max(%x: !vector) -> (!vector, !scalar) {
  %sums = call @cumsum(%x) : (!vector) -> !vector
  %max = call @max(%x) : (!vector) -> !scalar
  return %sums, %max : !vector, !scalar
}
