// A CUDA program for test_simulate.py. Its argument names what it does, and it prints the outcome.
#include <cuda_runtime.h>
#include <cufft.h>
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>

#include <cmath>
#include <cstdio>
#include <cub/device/device_scan.cuh>
#include <map>
#include <string>
#include <vector>

__global__ void fill(int* data, int count, int value) {
  asm volatile("// phase filling");
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] = value;
}

__global__ void count_carelessly(int* counter) { ++*counter; }

__global__ void evaluate(double* out, double x) {
  out[0] = exp(x), out[1] = log(x), out[2] = sin(1e6 * x), out[3] = pow(x, 2.5), out[4] = rsqrt(x);
  const float y = x;
  out[5] = expf(y), out[6] = logf(y), out[7] = sinf(1e6F * y), out[8] = cbrtf(y), out[9] = erfcf(y);
}

namespace {

template <class T>
T* allocate(int count) {
  T* data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  return data;
}

int* pinned(int value) {
  int* host = nullptr;
  cudaMallocHost(&host, sizeof(int));
  *host = value;
  return host;
}

template <class T>
std::vector<T> download(const T* data, int count) {
  std::vector<T> host(count);
  cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
  return host;
}

void steps() {
  int* data = allocate<int>(256);
  fill<<<1, 32>>>(data, 32, 0);
  cudaDeviceSynchronize();
  for (int step = 1; step <= 2; ++step) {
    nvtxRangePushA("steps");
    nvtxRangePushA("kick");
    for (int i = 0; i < step; ++i) fill<<<2, 128>>>(data, 256, 1);
    cudaMemsetAsync(data, 0, 4);
    nvtxRangePop();
    nvtxRangePushA("drift");
    download(data, 1);
    cudaDeviceSynchronize();
    nvtxRangePop();
    nvtxRangePop();
  }
}

void race() {
  int* counter = allocate<int>(1);
  cudaMemset(counter, 0, sizeof(int));
  count_carelessly<<<1000, 1>>>(counter);
  std::printf("%d\n", download(counter, 1)[0]);
}

void early_read() {
  int *data = allocate<int>(1), *host = pinned(42);
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  fill<<<1, 1>>>(data, 1, 42);
  cudaMemcpyAsync(host, data, sizeof(int), cudaMemcpyDeviceToHost);
  cudaEventRecord(end);
  float milliseconds = 0;
  std::printf("%d %d ", *host == 42, cudaEventElapsedTime(&milliseconds, start, end));
  cudaEventSynchronize(end);
  std::printf("%d %d\n", *host == 42, cudaEventElapsedTime(&milliseconds, start, end));
}

void early_write() {
  int* host = pinned(1);
  cudaMemcpyAsync(allocate<int>(1), host, sizeof(int), cudaMemcpyHostToDevice);
  *host = 2;
  cudaStreamSynchronize(nullptr);
}

void unwritten_download() {
  int* data = allocate<int>(32);
  fill<<<1, 32>>>(data, 20, 1);
  download(data, 32);
}

void reuse() {
  int* data = allocate<int>(32);
  fill<<<1, 32>>>(data, 32, 1);
  void* mark_unwritten = dlsym(RTLD_DEFAULT, "parallax_mark_unwritten");
  reinterpret_cast<void (*)(const void*, std::size_t)>(mark_unwritten)(data + 8, 64);
  download(data, 32);
}

void read_past_the_end() { count_carelessly<<<1, 1>>>(allocate<int>(32) + 32); }

void use_after_free() {
  int* data = allocate<int>(32);
  cudaFree(data);
  allocate<int>(32);
  fill<<<1, 32>>>(data, 32, 1);
}

void scan() {
  constexpr int kCount = 200'000;
  int *ones = allocate<int>(kCount), *sums = allocate<int>(kCount);
  fill<<<kCount / 100, 100>>>(ones, kCount, 1);
  std::size_t bytes = 0;
  cub::DeviceScan::ExclusiveSum(nullptr, bytes, ones, sums, kCount);
  cub::DeviceScan::ExclusiveSum(allocate<char>(bytes), bytes, ones, sums, kCount);
  int right = 0, expected = 0;
  for (const int sum : download(sums, kCount)) right += sum == expected++;
  std::printf("%d\n", right);
}

void mathematics() {
  double* out = allocate<double>(10);
  evaluate<<<1, 1>>>(out, 1.75);
  for (const double value : download(out, 10)) std::printf("%.17g\n", value);
}

/// Two interleaved transforms of 3 x 4 points, whose rows have room for 5.
void transform() {
  std::vector<cufftComplex> host(30);
  for (int i = 0; i < 30; ++i) host[i] = {1.F * (i * i % 7), 1.F * (i % 3)};
  auto* data = allocate<cufftComplex>(30);
  cudaMemcpy(data, host.data(), 30 * sizeof(cufftComplex), cudaMemcpyHostToDevice);
  cufftHandle plan = 0;
  cufftCreate(&plan);
  long long lengths[] = {3, 4}, room[] = {3, 5};
  std::size_t bytes = 0;
  cufftMakePlanMany64(plan, 2, lengths, room, 2, 1, room, 2, 1, CUFFT_C2C, 2, &bytes);
  cufftExecC2C(plan, data, data, CUFFT_FORWARD);
  for (const cufftComplex& z : download(data, 30)) std::printf("%.9g %.9g\n", z.x, z.y);
}

void last_device() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, count - 1);
  cudaSetDevice(count - 1);
  std::printf("%d %d %s\n", status, count, properties.name);
}

void bad_launches() {
  fill<<<0, 32>>>(nullptr, 0, 0);
  std::printf("%d ", cudaGetLastError());
  fill<<<1, 32, 64 * 1024>>>(nullptr, 0, 0);
  std::printf("%d ", cudaGetLastError());
  std::printf("%d\n", cudaGetLastError());
}

}  // namespace

int main(int, char** arguments) {
  const std::map<std::string, void (*)()> cases{{"steps", steps},
                                                {"race", race},
                                                {"early-read", early_read},
                                                {"early-write", early_write},
                                                {"unwritten-download", unwritten_download},
                                                {"reuse", reuse},
                                                {"read-past-the-end", read_past_the_end},
                                                {"use-after-free", use_after_free},
                                                {"scan", scan},
                                                {"mathematics", mathematics},
                                                {"transform", transform},
                                                {"last-device", last_device},
                                                {"bad-launches", bad_launches}};
  cases.at(arguments[1])();
}
