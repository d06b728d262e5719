package external

import "time"

// SetTimeout lets a test be impatient with answers, and yet wait for a slow start.
func (p *Program) SetTimeout(timeout time.Duration) { p.config.Timeout = timeout }
