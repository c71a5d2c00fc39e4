// C = A · B, where A is M × K and B is K × N. A block of 16 × 16 threads computes a BM × BN tile
// of C, and reads BK terms of each sum at a time.
template <int BM, int BN, int BK>
__global__ void __launch_bounds__(256)
    gemm(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float a[BK][BM + 1];
  __shared__ float b[BK][BN];
  const int thread = threadIdx.y * 16 + threadIdx.x;
  const int top = blockIdx.y * BM;
  const int left = blockIdx.x * BN;
  float sums[BM / 16][BN / 16] = {};
  for (int first = 0; first < K; first += BK) {
    for (int i = thread; i < BM * BK; i += 256) {
      const int row = top + i / BK, k = first + i % BK;
      a[i % BK][i / BK] = row < M && k < K ? A[size_t(row) * K + k] : 0;
    }
    for (int i = thread; i < BK * BN; i += 256) {
      const int k = first + i / BN, column = left + i % BN;
      b[i / BN][i % BN] = k < K && column < N ? B[size_t(k) * N + column] : 0;
    }
    __syncthreads();
    for (int k = 0; k < BK; ++k) {
      for (int i = 0; i < BM / 16; ++i) {
        for (int j = 0; j < BN / 16; ++j)
          sums[i][j] += a[k][i * 16 + threadIdx.y] * b[k][j * 16 + threadIdx.x];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < BM / 16; ++i) {
    for (int j = 0; j < BN / 16; ++j) {
      const int row = top + i * 16 + threadIdx.y, column = left + j * 16 + threadIdx.x;
      if (row < M && column < N) C[size_t(row) * N + column] = sums[i][j];
    }
  }
}
