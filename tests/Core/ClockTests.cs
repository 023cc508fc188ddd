using CsCheck;

namespace IndexSim.Tests;

public class ClockTests
{
    private const string Seed = "0N0XIzNsQ0O2";

    [Fact]
    public void Events_fire_by_time_and_then_in_the_order_they_were_scheduled()
    {
        Gen<int[]> times = Gen.Int[0, 20].Array[0, 300];

        times.Sample(AssertFiredInOrder, seed: Seed, iter: 50, threads: 1);
    }

    [Fact]
    public void A_server_pool_gives_each_job_the_server_that_comes_free_first()
    {
        Gen<int> servers = Gen.Int[1, 6];
        Gen<(int Gap, int Length)[]> jobs = Gen.Select(Gen.Int[0, 5], Gen.Int[0, 30]).Array[1, 100];

        Gen.Select(servers, jobs).Sample(AssertServedByFirstFree, seed: Seed, iter: 50, threads: 1);
    }

    private static void AssertFiredInOrder(int[] times)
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
    }

    private static void AssertServedByFirstFree(int servers, (int Gap, int Length)[] jobs)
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
    }

    private sealed class Callback(Clock clock, Action action) : Actor(clock)
    {
        public override void Wake() => action();
    }
}
