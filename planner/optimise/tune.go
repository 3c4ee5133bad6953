package optimise

import "math"

// T holds the search's settings.
var T = [32]float64{0: 1.3, 1: 4, 2: 24, 3: 48, 4: 1.4, 5: 4, 6: 0.125, 7: 0.25, 8: 0.125, 9: 4, 10: 40, 11: 2e6, 12: 1000, 13: 4e6, 14: 0.25, 15: 1e5}

func sqrt(x float64) float64 { return math.Sqrt(x) }
