package exempt

func lines(x float64) {
	_ = int(x) //dmath:allow x is a small count
	_ = int(x) // want `unchecked`

	//dmath:allow x is a small count,
	// as the caller has checked.
	_ = int(x)
	_ = int(x) // want `unchecked`

	_ = int(x) //dmath:allow // want `exemption without a reason` `unchecked`
	_ = int(x) //dmath:alow a slip // want `unknown directive "dmath:alow"` `unchecked`
	_ = x + 1  //dmath:allow once a product // want `exempts nothing`
}

//dmath:allow it only draws
func function(x float64) int {
	return int(x * x)
}

func after(x float64) int { return int(x) } // want `unchecked`
