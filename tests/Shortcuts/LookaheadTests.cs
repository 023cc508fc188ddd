using IndexSim.Core.Stores;
using IndexSim.Host;
using IndexSim.Workloads;
using IndexSim.Workloads.Keys;

namespace IndexSim.Tests;

/// <summary>Drawing rows ahead, and telling an index of them, must leave no trace in a result.</summary>
public class LookaheadTests
{
    private const int Rows = 2000;

    public static TheoryData<string> Engines => [.. Sim.TinyEngines];

    // The calls of a batch split pages and end compactions, so many hints are out of date when their turn comes.
    [Theory]
    [MemberData(nameof(Engines))]
    public void An_index_that_is_told_what_to_expect_answers_and_costs_the_same(string engine) =>
        Assert.Equal(History(engine, isTold: false), History(engine, isTold: true));

    [Theory]
    [InlineData(Distribution.Uniform, "btree-clustered")]
    [InlineData(Distribution.Zipfian, "btree-clustered")]
    [InlineData(Distribution.YcsbZipfian, "btree-clustered")]
    [InlineData(Distribution.Latest, "btree-clustered")]
    [InlineData(Distribution.Hotspot, "btree-clustered")]
    [InlineData(Distribution.Zipfian, "hash-linear")]
    public void Rows_that_are_drawn_ahead_are_those_drawn_one_at_a_time(Distribution distribution, string engine)
    {
        Machine machine = Sim.Load($"'data': {{ 'rows': 16000 }}, 'engines': '{engine}', 'run': {{ 'scale': 8 }}");
        var table = (Table)machine.Dataset;
        List<(long, long, bool)> Draw(bool isAhead)
        {
            var random = new RandomStream(1, "rows");
            var settings = new MixSettings { Distribution = distribution };
            var rows = new RowChooser(settings, table.Keys, table.Scale, table.Steps, random, expectedInserts: 0);
            var lookahead = new Lookahead(rows, random, table);
            List<(long, long, bool)> drawn = [];
            for (int draw = 1; draw <= 5000; draw++)
            {
                table.Steps.Begin(new Tally(), null);
                long row = isAhead ? lookahead.Next(_ => true) : rows.Next();
                drawn.Add((row, table.Steps.ScatteredKey, table.Steps.IsScattered));
                if (draw is 10 or 1001)
                {
                    random.JumpTo($"place {draw}");
                }
            }

            return drawn;
        }

        Assert.Equal(Draw(isAhead: false), Draw(isAhead: true));
    }

    private static List<double> History(string engine, bool isTold)
    {
        Machine machine = Sim.Load(
            $$"""
            'data': { 'rows': {{Rows}} }, 'host': { 'cache': '16KiB' }, 'engines': [{ {{engine}} }],
            'run': { 'scale': 1, 'mode': 'count' }
            """
        );
        var table = (Table)machine.Dataset;
        var random = new RandomStream(1, "history");
        var tally = new Tally();
        List<double> costs = [];
        for (int batch = 0; batch < 60; batch++)
        {
            long[] rows = [.. Enumerable.Range(0, 32).Select(_ => random.NextBelow(2 * Rows))];
            if (isTold)
            {
                table.Expect([.. rows.Select(row => new UpcomingCall(table.Keys.KeyOf(row), Reads: true))]);
            }

            foreach (long row in rows)
            {
                machine.Steps.Begin(tally, null);
                Apply(table, row, random.NextShare());
                machine.FinishJobs();
            }

            Tally all = Tally.Sum([tally, machine.Background.Tally]);
            costs.AddRange(Enum.GetValues<Counter>().Select(counter => all[counter]));
        }

        return costs;
    }

    private static void Apply(Table table, long row, double draw)
    {
        if (draw < 0.4)
        {
            table.Get(row);
            return;
        }

        if (draw < 0.8)
        {
            table.Update(row);
        }
        else
        {
            table.Delete(row);
        }

        table.Store.Commit();
    }
}
