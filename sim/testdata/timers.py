"""The timer workload of bench_test.go, in SimPy. Usage: timers.py ACTORS EVENTS. Prints nanoseconds."""
import sys
import time

import simpy

actors, events = int(sys.argv[1]), int(sys.argv[2])


def sleeper(env, delays):
    for delay in delays:
        yield env.timeout(delay)


def delays(state):
    for _ in range(events // actors):
        state = (state * 1664525 + 1013904223) & 0xFFFFFFFF
        yield 1 + (state >> 22)


env = simpy.Environment()
for actor in range(actors):
    env.process(sleeper(env, list(delays(actor))))
start = time.perf_counter_ns()
env.run()
print(time.perf_counter_ns() - start)
