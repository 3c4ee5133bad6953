package optimise

import (
	"math"
	"slices"

	"planner/planner"
)

// The search sees only the proportions of loads and of weights, so the unit that they are given in changes nothing.

// noise is the relative error that a few float operations can leave in a number.
const noise = 4e-15

// maxTotal bounds the sum of all sizes, so that a float holds any load exactly.
const maxTotal = 1 << 52

// wholeSizes returns a whole number for each partition's load. It is exact when the loads are multiples of
// one step, as 120, 0.5 and 33.25 are. Otherwise the step is 2^-26 of a typical load.
// With no traffic at all, every partition counts 1.
func wholeSizes(m *planner.Model) (sizes []int64, exact bool) {
	if m.Load == nil || isSilent(m) {
		return slices.Repeat([]int64{1}, m.Layout.Len()), true
	}
	unit, steps, exact := commonStep(m.Load)
	if !exact {
		unit, steps = typical(m.Load), 1<<26
		if total := sum(m.Load); total/unit*steps > maxTotal {
			unit, steps = total, maxTotal
		}
	}
	sizes = make([]int64, len(m.Load))
	for partition, load := range m.Load {
		if load > 0 {
			sizes[partition] = max(1, int64(float64(load/unit*steps)+0.5))
		}
	}
	return sizes, exact
}

// isSilent reports whether the model has loads, and they are all zero.
func isSilent(m *planner.Model) bool {
	return m.Load != nil && !slices.ContainsFunc(m.Load, func(load float64) bool { return load > 0 })
}

func modelWeights(m *planner.Model) []float64 {
	weights := make([]float64, len(m.Members))
	for c := range weights {
		weights[c] = m.Members[c].Weight
	}
	return weights
}

// relativeWeights returns the weights as whole numbers where that is exact, and otherwise to 36 bits.
func relativeWeights(m *planner.Model) (weights []float64, exact bool) {
	weights = modelWeights(m)
	least, steps, exact := commonStep(weights)
	for c, weight := range weights {
		if exact {
			weights[c] = math.Round(weight / least * steps)
		} else {
			fraction, exponent := math.Frexp(weight / least)
			weights[c] = math.Ldexp(math.Round(fraction*(1<<36)), exponent-36)
		}
	}
	return weights, exact
}

// commonStep returns the least value above zero, and the number of steps to cut it into so that every value is a whole
// number of steps. It fails when that takes very many steps.
func commonStep(values []float64) (least, steps float64, ok bool) {
	const maxSteps, maxValue = 1 << 22, 1 << 36
	least, most := math.Inf(1), 0.0
	for _, v := range values {
		if v > 0 && v < least {
			least = v
		}
		if v > most {
			most = v
		}
	}
	steps = 1
	for _, v := range values {
		if x := float64(v / least * steps); !nearlyWhole(x) {
			steps *= denominator(x, maxSteps)
		}
		if steps > maxSteps {
			break
		}
	}
	return least, steps, steps <= maxSteps && most/least*steps <= maxValue && sum(values)/least*steps <= maxTotal
}

func nearlyWhole(x float64) bool { return math.Abs(x-math.RoundToEven(x)) <= x*noise }

// denominator returns the least number that makes x whole, found by continued fractions, or one above the limit.
func denominator(x, limit float64) float64 {
	before, q := 0.0, 1.0
	for rest := x; q <= limit && !nearlyWhole(float64(x*q)); {
		rest = 1 / (rest - math.Floor(rest))
		before, q = q, float64(math.Floor(rest)*q)+before
	}
	return q
}

// typical returns the median of a sample of the values above zero.
func typical(values []float64) float64 {
	var sample []float64
	stride, skip := len(values)/256, 0
	for _, v := range values {
		if v > 0 {
			if skip--; skip < 0 {
				sample, skip = append(sample, v), stride
			}
		}
	}
	slices.Sort(sample)
	return sample[(len(sample)-1)/2]
}

func sum[T int64 | float64](values []T) (total T) {
	for _, v := range values {
		total += v
	}
	return total
}
