//dmath:allow this file only draws

package exempt

func draw() { go draw() }
