package optimise

import "math"

// T holds the search's settings.
var T = [32]float64{0: 2.5, 1: 2, 2: 12, 3: 12, 4: 2, 5: 4, 6: 0.25, 7: 0.06, 8: 0.125, 9: 4, 10: 40, 11: 2e6, 12: 1000, 13: 4e6, 14: 0.25, 15: 1e5}

func sqrt(x float64) float64 { return math.Sqrt(x) }
