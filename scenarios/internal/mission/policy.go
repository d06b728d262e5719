package mission

import "github.com/morphsim/morphsim/scenarios/world"

func policies() []world.Policy {
	return []world.Policy{
		{Name: "forecast", Summary: "recruits for each stretch of forecast phases, and retires past it once no variance task waits", Decide: followForecast},
		{Name: "reactive", Summary: "recruits when a variance task waits, and retires after idle_phases without one", Decide: react},
	}
}

func followForecast(s world.Situation) (world.Wish, error) {
	opened := s.Phase
	for opened > 0 && s.Forecast[opened-1] {
		opened--
	}
	switch forecast := s.Forecast[s.Phase]; {
	case forecast && s.Post == world.Vacant && s.Recruited < opened:
		return world.Recruit, nil
	case !forecast && s.Post == world.Held && s.Waiting == 0:
		return world.Dismiss, nil
	}
	return world.Keep, nil
}

func react(s world.Situation) (world.Wish, error) {
	switch {
	case s.Post == world.Vacant && s.Waiting > 0:
		return world.Recruit, nil
	case s.Post == world.Held && s.Idle >= s.IdlePhases:
		return world.Dismiss, nil
	}
	return world.Keep, nil
}
