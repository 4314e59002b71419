package floats

type metres float64

type number interface{ ~int | ~float32 | ~float64 }

type whole interface {
	number
	~int
}

func products(a, b float64, f float32, m metres, n int) {
	_ = a*b + 1            // want `float product without a barrier.*float64\(a \* b\)`
	_ = a/4 + b            // want `float quotient without`
	_ = f * f              // want `float32\(a \* b\)`
	_ = m * 2              // want `metres\(a \* b\)`
	_ = any(a * b)         // want `float product`
	_ = float64(a * b * b) // want `float product`
	_ = float64(-(a * b))  // want `float product`
	a *= b                 // want `float product`
	f /= 3                 // want `float quotient`

	_ = float64(a*b) + float64((a / b))
	_ = float32(a * b)
	_ = a + 2.5*3
	n *= n / 2
}

func complexes(z complex128, w complex64) {
	_ = complex128(z * z) // want `complex product`
	_ = complex64(w / w)  // want `complex quotient`
	_ = w * w             // want `complex64\(a \* b\)`
	_ = complex64(w * w)
}

func generic[T number, W whole](x T, w W) {
	_ = x * x  // want `T\(a \* b\)`
	_ = int(x) // want `unchecked float-to-integer`
	_ = T(x * x)
	_ = int(w * w)
}

func conversions(a float64, m metres, n int) {
	_ = int32(a) // want `unchecked float-to-integer`
	_ = uint8(m) // want `unchecked float-to-integer`
	_ = int(2.0) + int(int8(n))
	_ = float64(n)
}
