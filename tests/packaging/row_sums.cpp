// Both headers compile as C++, and their functions link.
#include <array>
#include <iostream>
#include <memory>

#include <tfold/tfold.h>
#include <tfold/tfold_ocl.h>

namespace {

auto matrix_desc(std::array<tfold_dim_t, 2> dims) {
    tfold_memory_desc_t *md = nullptr;
    tfold_memory_desc_create_with_tag(&md, 2, dims.data(), TFOLD_F32, "ab");
    return std::unique_ptr<tfold_memory_desc_t, void (*)(tfold_memory_desc_t *)>(
        md, tfold_memory_desc_destroy);
}

} // namespace

int main() {
    const std::array<float, 6> matrix{1, 2, 3, 4, 5, 6};
    std::array<float, 2> sums{};
    if (tfold_reduce(TFOLD_ALG_SUM, matrix_desc({2, 3}).get(), matrix.data(),
                     matrix_desc({2, 1}).get(), sums.data(), 0, 0, nullptr) != TFOLD_SUCCESS) {
        std::cerr << tfold_last_error() << '\n';
        return 1;
    }
    std::cout << sums[0] << ' ' << sums[1] << '\n';
    return tfold_ocl_engine_get_device(nullptr, nullptr) == TFOLD_INVALID_ARGUMENTS ? 0 : 1;
}
