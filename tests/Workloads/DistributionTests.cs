using IndexSim.Workloads;
using IndexSim.Workloads.Keys;

namespace IndexSim.Tests;

public class DistributionTests
{
    private const int Draws = 200_000;

    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    [InlineData(1000)]
    [InlineData(1025)]
    public void A_permutation_visits_every_value_once_and_can_be_undone(int count)
    {
        var permutation = new Permutation(count, new RandomStream(1, "test"));
        long[] values = [.. Enumerable.Range(0, count).Select(value => (long)value)];

        Assert.Equal(values, values.Select(permutation.Forward).Order());
        Assert.Equal(values, values.Select(permutation.Forward).Select(permutation.Backward));
    }

    [Theory]
    [InlineData(0, 1)]
    [InlineData(0.99, 1)]
    [InlineData(1, 1)]
    [InlineData(1.5, 1)]
    [InlineData(0.99, 100)]
    public void The_hottest_simulated_row_gets_the_share_of_the_real_rows_it_stands_for(double theta, int scale)
    {
        double Weight(int ranks) => Enumerable.Range(1, ranks).Sum(rank => Math.Pow(rank, -theta));

        double[] shares = Shares(new MixSettings { Distribution = Distribution.Zipfian, Theta = theta }, 20, scale);

        Sim.Near(Weight(scale) / Weight(20 * scale), shares[0], 0.03);
    }

    // Zipf(0.99) over ten billion items has the normaliser 26.469, whatever the number of rows.
    [Fact]
    public void The_hottest_YCSB_row_gets_under_four_percent()
    {
        double[] shares = Shares(new MixSettings { Distribution = Distribution.YcsbZipfian }, 1_000_000, 1);

        Sim.Near(1 / 26.469, shares[0], 0.03);
    }

    // The first key that YCSB loads is user6284781860667377211.
    [Fact]
    public void Rows_are_hashed_as_in_YCSB() => Assert.Equal(6284781860667377211, RowChooser.Fnv(0));

    [Fact]
    public void A_hotspot_gets_its_share_of_operations() =>
        Sim.Near(0.8, Shares(new MixSettings { Distribution = Distribution.Hotspot }, 100, 1)[..20].Sum(), 0.01);

    [Fact]
    public void Latest_favours_the_newest_row()
    {
        RowChooser rows = Chooser(new MixSettings { Distribution = Distribution.Latest }, 100, 1);

        var drawsByRow = Enumerable.Range(0, 1000).CountBy(_ => rows.Next());

        Assert.Equal(99, drawsByRow.MaxBy(row => row.Value).Key);
    }

    private static RowChooser Chooser(MixSettings settings, int rows, int scale)
    {
        var keys = new KeySpace(rows, LoadOrder.Random, seed: 1);
        while (keys.Added < rows)
        {
            keys.AddRow();
        }

        var steps = new Steps(CpuCosts.Free, new Scale(scale));
        return new RowChooser(settings, keys, new Scale(scale), steps, new RandomStream(1, "test"), expectedInserts: 0);
    }

    private static double[] Shares(MixSettings settings, int rows, int scale)
    {
        RowChooser chooser = Chooser(settings, rows, scale);
        var drawsByRow = Enumerable.Range(0, Draws).CountBy(_ => chooser.Next());
        return [.. drawsByRow.Select(row => (double)row.Value / Draws).OrderDescending()];
    }
}
