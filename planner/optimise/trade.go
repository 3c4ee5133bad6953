package optimise

// This file has the steps of the search where moves count. They shift one item, or swap two.

// trade gives item out to member to and, unless it is none, takes item in back from it.
type trade struct {
	out, to, in int32
	gain        float64
}

const none = -1

// tradeItems is the most items of one member that a step looks at.
const tradeItems = 24

// trade is the step for a member outside its limits.
func (s *search) trade(a int32) {
	var best trade
	for b := range s.partners(a, stepPartners) {
		from, to := a, b
		if s.load[a] < s.floors[a] {
			from, to = b, a
		}
		for _, i := range s.sample(from) {
			s.weigh(i, to, &best)
		}
	}
	s.settle(best, &s.pressure[a])
}

// saveMove is the step for a plan with too many moves: it sends an item home.
func (s *search) saveMove() {
	var best trade
	for a := range s.partners(nobody, 4*stepPartners) {
		for _, i := range s.sample(a) {
			if home := s.home[i]; home != nobody && home != a {
				s.weigh(i, home, &best)
			}
		}
		s.steps += min(len(s.held[a]), tradeItems)
	}
	s.settle(best, &s.movePressure)
}

func (s *search) sample(c int32) []int32 {
	list := s.held[c]
	if len(list) <= tradeItems {
		return list
	}
	return list[s.pick(len(list)-tradeItems+1):][:tradeItems]
}

// weigh keeps in best the trade that lowers the strain most, among those that give item i to member b.
func (s *search) weigh(i, b int32, best *trade) {
	if s.steps += 3; !s.allows(i, b) {
		return
	}
	a := s.owner[i]
	before := s.strain(a, 0) + s.strain(b, 0) + s.moveStrain(0)
	moves := s.extra(i, b).moves
	if gain := before - (s.strain(a, -s.size[i]) + s.strain(b, s.size[i]) + s.moveStrain(moves)); gain > best.gain {
		*best = trade{i, b, none, gain}
	}
	list := s.sample(b)
	for _, j := range list {
		net := s.size[i] - s.size[j]
		after := s.strain(a, -net) + s.strain(b, net)
		if before-after <= best.gain {
			continue
		}
		after += s.moveStrain(moves + s.extra(j, a).moves)
		if before-after > best.gain && s.allows(j, a) {
			*best = trade{i, b, j, before - after}
		}
	}
	s.steps += 2 * len(list)
}

// moveStrain returns the limit on moves' part of the strain after so many more moves.
// Its second term is small, and makes the cheaper of two equal trades win.
func (s *search) moveStrain(more int) float64 {
	return float64(s.movePressure*s.moveSize*float64(max(0, s.spent.moves+more-s.moves))) + float64(float64(more)/1024)
}

// settle makes the trade or, if none was found, raises the pressure.
func (s *search) settle(t trade, pressure *float64) {
	if t.gain == 0 {
		s.press(pressure)
		return
	}
	a := s.owner[t.out]
	s.give(t.out, t.to)
	if t.in != none {
		s.give(t.in, a)
	}
	s.note(a)
	s.note(t.to)
}
