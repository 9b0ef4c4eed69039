//! Arithmetic on sixteen floats at once, for each instruction set.

#[cfg(target_arch = "x86_64")]
use x86::{Avx2, Avx512, Bfloat16};

/// The number of channels is a multiple of this, so that no back end handles part of a vector.
pub const LANES: usize = 16;

/// Sixteen channels in memory: one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; LANES]);

pub fn aligned(values: &[f32]) -> Vec<Lanes> {
    values.as_chunks().0.iter().copied().map(Lanes).collect()
}

#[derive(Clone, Copy)]
pub enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Bfloat16(Bfloat16),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Portable,
}

impl InstructionSet {
    /// Those that this processor has and that suit the network, fastest first.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn available(channels: usize) -> impl Iterator<Item = Self> {
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
        let mut sets = [
            #[cfg(target_arch = "x86_64")]
            Bfloat16::detect().filter(|_| channels.is_multiple_of(2 * LANES)).map(Self::Bfloat16),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            Some(Self::Portable),
        ];
        // Intel's processors multiply in bfloat16 more slowly than in single precision. Only AMD's
        // have SSE4a.
        #[cfg(target_arch = "x86_64")]
        if !is_x86_feature_detected!("sse4a") {
            sets.swap(0, 1);
        }
        sets.into_iter().flatten()
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Bfloat16(_) => "bfloat16",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            Self::Portable => "portable",
        }
    }
}

/// An instruction set. Holding a value of the type proves that the processor has it.
///
/// Code that is generic over this must be `#[inline(always)]` all the way up to [`Simd::enable`].
pub trait Simd: Copy {
    /// Sixteen channels in registers.
    type Vector: Copy;

    /// How many channels share one lane in the factors of `add_product`.
    const PACKED: usize = 1;

    /// Calls `work` from a function that is compiled for this instruction set.
    fn enable(self, work: impl FnOnce());
    fn load(self, lanes: &Lanes) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> Lanes;
    fn splat(self, value: f32) -> Self::Vector;
    fn add(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;
    fn multiply(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;
    fn max(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;
    fn min(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;
    fn add_product(
        self,
        sum: Self::Vector,
        left: Self::Vector,
        right: Self::Vector,
    ) -> Self::Vector;

    /// Makes one factor of `PACKED` vectors.
    #[inline(always)]
    fn pack(self, vectors: &[Self::Vector]) -> Lanes {
        self.store(vectors[0])
    }
}

/// Plain loops, which the compiler vectorises for the target's baseline.
#[derive(Clone, Copy)]
pub struct Portable;

#[inline(always)]
fn pairwise(mut left: Lanes, right: Lanes, operation: impl Fn(f32, f32) -> f32) -> Lanes {
    for lane in 0..LANES {
        left.0[lane] = operation(left.0[lane], right.0[lane]);
    }
    left
}

impl Simd for Portable {
    type Vector = Lanes;

    fn enable(self, work: impl FnOnce()) {
        work();
    }

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> Lanes {
        *lanes
    }

    #[inline(always)]
    fn store(self, vector: Lanes) -> Lanes {
        vector
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Lanes {
        Lanes([value; LANES])
    }

    #[inline(always)]
    fn add(self, left: Lanes, right: Lanes) -> Lanes {
        pairwise(left, right, |left, right| left + right)
    }

    #[inline(always)]
    fn multiply(self, left: Lanes, right: Lanes) -> Lanes {
        pairwise(left, right, |left, right| left * right)
    }

    #[inline(always)]
    fn max(self, left: Lanes, right: Lanes) -> Lanes {
        pairwise(left, right, |left, right| if left > right { left } else { right })
    }

    #[inline(always)]
    fn min(self, left: Lanes, right: Lanes) -> Lanes {
        pairwise(left, right, |left, right| if left < right { left } else { right })
    }

    #[inline(always)]
    fn add_product(self, sum: Lanes, left: Lanes, right: Lanes) -> Lanes {
        // Where it is not an instruction, `mul_add` is a slow library call.
        self.add(sum, self.multiply(left, right))
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
pub mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Lanes, Simd};

    /// Defines an instruction set in which a vector is the listed `$register`s.
    macro_rules! instruction_set {
        ($name:ident, [$($feature:tt),+], $vector:ty, [$($register:tt),+],
         $splat:ident, $add:ident, $multiply:ident, $max:ident, $min:ident, $multiply_add:ident
         $(, $($packing:item)+)?) => {
            #[derive(Clone, Copy)]
            pub struct $name(());

            impl $name {
                pub fn detect() -> Option<Self> {
                    ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
                }
            }

            impl Simd for $name {
                type Vector = $vector;

                $($($packing)+)?

                fn enable(self, work: impl FnOnce()) {
                    $(#[target_feature(enable = $feature)])+
                    fn enabled(work: impl FnOnce()) {
                        work();
                    }
                    // SAFETY: only `detect` makes `self`, so the processor has the features.
                    unsafe { enabled(work) }
                }

                #[inline(always)]
                fn load(self, lanes: &Lanes) -> $vector {
                    // SAFETY: both types are sixteen floats.
                    unsafe { transmute::<Lanes, $vector>(*lanes) }
                }

                #[inline(always)]
                fn store(self, vector: $vector) -> Lanes {
                    // SAFETY: both types are sixteen floats.
                    unsafe { transmute::<$vector, Lanes>(vector) }
                }

                #[inline(always)]
                fn splat(self, value: f32) -> $vector {
                    // SAFETY: as in `enable`.
                    [unsafe { $splat(value) }; _]
                }

                #[inline(always)]
                fn add(self, left: $vector, right: $vector) -> $vector {
                    // SAFETY: as in `enable`.
                    unsafe { [$($add(left[$register], right[$register])),+] }
                }

                #[inline(always)]
                fn multiply(self, left: $vector, right: $vector) -> $vector {
                    // SAFETY: as in `enable`.
                    unsafe { [$($multiply(left[$register], right[$register])),+] }
                }

                #[inline(always)]
                fn max(self, left: $vector, right: $vector) -> $vector {
                    // SAFETY: as in `enable`.
                    unsafe { [$($max(left[$register], right[$register])),+] }
                }

                #[inline(always)]
                fn min(self, left: $vector, right: $vector) -> $vector {
                    // SAFETY: as in `enable`.
                    unsafe { [$($min(left[$register], right[$register])),+] }
                }

                #[inline(always)]
                fn add_product(self, sum: $vector, left: $vector, right: $vector) -> $vector {
                    // SAFETY: as in `enable`.
                    unsafe { [$($multiply_add(left[$register], right[$register], sum[$register])),+] }
                }
            }
        };
    }

    instruction_set! {
        Bfloat16, ["avx512f", "avx512bf16"], [__m512; 1], [0],
        _mm512_set1_ps, _mm512_add_ps, _mm512_mul_ps, _mm512_max_ps, _mm512_min_ps, add_paired_products,

        const PACKED: usize = 2;

        #[inline(always)]
        fn pack(self, vectors: &[[__m512; 1]]) -> Lanes {
            // SAFETY: as in `enable`, and any 512 bits are sixteen floats.
            unsafe { transmute::<__m512bh, Lanes>(_mm512_cvtne2ps_pbh(vectors[1][0], vectors[0][0])) }
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bf16")]
    fn add_paired_products(left: __m512, right: __m512, sum: __m512) -> __m512 {
        // SAFETY: any 512 bits are a value of either type.
        let [left, right] = unsafe { transmute::<[__m512; 2], [__m512bh; 2]>([left, right]) };
        _mm512_dpbf16_ps(sum, left, right)
    }

    instruction_set! {
        Avx512, ["avx512f"], [__m512; 1], [0],
        _mm512_set1_ps, _mm512_add_ps, _mm512_mul_ps, _mm512_max_ps, _mm512_min_ps, _mm512_fmadd_ps
    }

    instruction_set! {
        Avx2, ["avx2", "fma"], [__m256; 2], [0, 1],
        _mm256_set1_ps, _mm256_add_ps, _mm256_mul_ps, _mm256_max_ps, _mm256_min_ps, _mm256_fmadd_ps
    }
}
