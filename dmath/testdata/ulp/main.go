// Ulp serves ulp.py. It answers each line "name x y" with dmath's result.
package main

import (
	"bufio"
	"fmt"
	"os"

	"github.com/molen-sim/molen/dmath"
)

func main() {
	unary := map[string]func(float64) float64{
		"Sin": dmath.Sin, "Cos": dmath.Cos, "Tan": dmath.Tan, "Asin": dmath.Asin, "Acos": dmath.Acos, "Atan": dmath.Atan,
		"Exp": dmath.Exp, "Expm1": dmath.Expm1, "Log": dmath.Log, "Log1p": dmath.Log1p, "Log2": dmath.Log2,
		"Log10": dmath.Log10, "Cbrt": dmath.Cbrt, "Sinh": dmath.Sinh, "Cosh": dmath.Cosh, "Tanh": dmath.Tanh,
		"Asinh": dmath.Asinh, "Acosh": dmath.Acosh, "Atanh": dmath.Atanh,
	}
	binary := map[string]func(x, y float64) float64{"Atan2": dmath.Atan2, "Pow": dmath.Pow}
	for in := bufio.NewReader(os.Stdin); ; {
		var name string
		var x, y float64
		if _, err := fmt.Fscan(in, &name, &x, &y); err != nil {
			return // ulp.py counts the answers
		}
		if f, ok := binary[name]; ok {
			fmt.Println(f(x, y))
		} else {
			fmt.Println(unary[name](x))
		}
	}
}
