//===- reductions.h - Element types and reductions over packs -------------===//

#ifndef WORKLOAD_REDUCTIONS_H
#define WORKLOAD_REDUCTIONS_H

#include "device.h"

using Pack = U32 __attribute__((ext_vector_type(4)));

template <typename T> struct Native {
  using Stored = T;
  static INLINE T load(T Value) { return Value; }
  static INLINE T store(T Value) { return Value; }
};

struct Bfloat16 {
  using Stored = U16;
  static INLINE float load(U16 Bits) {
    return __builtin_bit_cast(float, U32(Bits) << 16);
  }
  static INLINE U16 store(float Value) {
    U32 Bits = __builtin_bit_cast(U32, Value);
    return Value != Value ? 0x7fc0 : (Bits + 0x7fff + (Bits >> 16 & 1)) >> 16;
  }
};

/// Converted in software, which makes these the costliest units.
template <int MantissaBits> struct Float8 {
  using Stored = U8;
  static constexpr int Shift = 23 - MantissaBits;
  static constexpr float Scale = MantissaBits == 3 ? 0x1p120f : 0x1p112f;
  static INLINE float load(U8 Bits) {
    return Scale * __builtin_bit_cast(float, U32(Bits & 0x80) << 24 |
                                                 U32(Bits & 0x7f) << Shift);
  }
  static INLINE U8 store(float Value) {
    U32 Bits = __builtin_bit_cast(U32, Value * (1 / Scale));
    U32 Rounded = ((Bits & 0x7fffffff) + (1 << (Shift - 1))) >> Shift;
    return (Bits >> 24 & 0x80) | (Rounded > 0x7e ? 0x7e : Rounded);
  }
};

namespace types {
using u8 = Native<U8>;
using u32 = Native<U32>;
using u64 = Native<U64>;
using f16 = Native<_Float16>;
using f32 = Native<float>;
using f64 = Native<double>;
using bf16 = Bfloat16;
using f8e4m3 = Float8<3>;
using f8e5m2 = Float8<2>;
} // namespace types

enum Reduction { Copy, Sum, Prod, MinMax, PreMulSum, SumPostDiv };

template <Reduction Op, typename Type> struct Reducer {
  using Stored = typename Type::Stored;
  U64 Scalar;

  template <typename Function>
  static INLINE Pack map(Pack A, Pack B, Function Combine) {
    constexpr int Count = sizeof(Pack) / sizeof(Stored);
    using Elements = Stored __attribute__((ext_vector_type(Count)));
    auto X = __builtin_bit_cast(Elements, A);
    auto Y = __builtin_bit_cast(Elements, B);
#pragma unroll
    for (int I = 0; I != Count; ++I)
      X[I] = Type::store(Combine(Type::load(X[I]), Type::load(Y[I])));
    return __builtin_bit_cast(Pack, X);
  }

  INLINE Pack before(Pack A) const {
    if constexpr (Op == PreMulSum)
      return map(A, A, [&](auto X, auto) { return X * decltype(X)(Scalar); });
    return A;
  }

  INLINE Pack combine(Pack A, Pack B) const {
    if constexpr (Op == Copy)
      return B;
    else if constexpr (Op == Prod)
      return map(A, B, [](auto X, auto Y) { return X * Y; });
    else if constexpr (Op == MinMax)
      return map(A, B,
                 [&](auto X, auto Y) { return (X < Y) == !Scalar ? X : Y; });
    else
      return map(A, B, [](auto X, auto Y) { return X + Y; });
  }

  INLINE Pack after(Pack A) const {
    if constexpr (Op == SumPostDiv)
      return map(A, A, [&](auto X, auto) { return X / U32(Scalar); });
    return A;
  }
};

#endif // WORKLOAD_REDUCTIONS_H
