using CsCheck;

namespace IndexSim.Tests;

public class ClockTests
{
    private const string Seed = "0N0XIzNsQ0O2";

    [Fact]
    public void Events_fire_by_time_and_then_in_the_order_they_were_scheduled() =>
        Gen.Int[0, 20]
            .Array[0, 300]
            .Sample(
                times =>
                {
                    var clock = new Clock();
                    List<int> fired = [];
                    foreach ((int i, int time) in times.Index())
                    {
                        clock.Schedule(new Duration(time), new Callback(clock, () => fired.Add(i)));
                    }

                    while (clock.Advance())
                    {
                        Assert.Equal(times[fired[^1]], clock.Now.Nanoseconds);
                    }

                    Assert.Equal(times.Index().OrderBy(time => time.Item).Select(time => time.Index), fired);
                },
                seed: Seed,
                iter: 50,
                threads: 1
            );

    [Fact]
    public void A_server_pool_gives_each_job_the_server_that_comes_free_first() =>
        Gen.Select(Gen.Int[1, 6], Gen.Select(Gen.Int[0, 5], Gen.Int[0, 30]).Array[1, 100])
            .Sample(
                (servers, jobs) =>
                {
                    var pool = new ServerPool("pool", servers);
                    long[] freeAt = new long[servers];
                    long now = 0;
                    foreach ((int gap, int length) in jobs)
                    {
                        now += gap;
                        Array.Sort(freeAt);
                        freeAt[0] = Math.Max(now, freeAt[0]) + length;
                        Assert.Equal(freeAt[0], pool.Serve(new Duration(now), new Duration(length)).Nanoseconds);
                    }
                },
                seed: Seed,
                iter: 50,
                threads: 1
            );

    private sealed class Callback(Clock clock, Action action) : Actor(clock)
    {
        public override void Wake() => action();
    }
}
