// A kernel whose launch only its host function knows:
//   syncscope-cli sweep row_mean.cu --call mean_of_rows --axis rows=8K --axis columns=768 --axis
//   block_size=64:1024:x2

// A warp takes a row.
__global__ void row_mean(float* means, const float* matrix, int rows, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  const int lane = threadIdx.x % warpSize;
  if (row >= rows) return;
  float sum = 0;
  for (int column = lane; column < columns; column += warpSize)
    sum += matrix[size_t(row) * columns + column];
  for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  if (lane == 0) means[row] = sum / columns;
}

void mean_of_rows(float* means, const float* matrix, int rows, int columns, int block_size) {
  const int rows_a_block = block_size / 32;
  row_mean<<<(rows + rows_a_block - 1) / rows_a_block, block_size>>>(means, matrix, rows, columns);
}
