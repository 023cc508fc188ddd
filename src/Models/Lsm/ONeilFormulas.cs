using IndexSim.Core;
using IndexSim.Core.Metrics;
using static IndexSim.Core.Formula;

namespace IndexSim.Models.Lsm;

/// <summary>
/// The cost of an insert in the terms of O'Neil et al. (1996), for a tree with <paramref name="depth"/> levels below
/// L0.
/// </summary>
internal sealed class ONeilFormulas(FormulaContext context, LsmSettings lsm, TextbookTree tree, double depth)
{
    // IO_M / IO_S in the paper.
    private readonly double _streamCost = context.StreamCost(lsm.BlockSize);

    private bool IsLeveled => tree.BaseLevelSize is not null;

    private double EntriesPerPage => lsm.BlockSize / context.Row;

    /// <summary>The bytes that a merge rewrites for each one that it brings down.</summary>
    private double Overlap => IsLeveled ? tree.Fanout : 0;

    private double Merges => Math.Max(1, depth);

    /// <summary>M in the paper.</summary>
    private double Batch => EntriesPerPage / (1 + Overlap) / Merges;

    private double InsertIos => 2 * _streamCost / Batch;

    private double? SimulatedPagesMoved => context[FormulaMetrics.InsertBytesMoved] / lsm.BlockSize;

    private double? SimulatedInsertIos => SimulatedPagesMoved * _streamCost;

    public IEnumerable<Formula> All()
    {
        yield return EntriesMerged();
        yield return RandomIos();
        yield return AgainstBTree();
        if (IsLeveled)
        {
            yield return Fanout();
        }
    }

    private static double WriteCost(double fanout) => (1 + fanout) / Math.Log(fanout);

    // The cost's slope is zero where ln F = 1 + 1 / F. Each round gains half a digit.
    private static double CheapestFanout()
    {
        const int Rounds = 30;
        double fanout = Math.E;
        for (int i = 0; i < Rounds; i++)
        {
            fanout = Math.Exp(1 + (1 / fanout));
        }

        return fanout;
    }

    private Formula EntriesMerged()
    {
        double withTwoComponents = EntriesPerPage * lsm.MemtableSize / (lsm.MemtableSize + context.Bytes);
        return new(
            "M, entries merged into each page (O'Neil)",
            "(page / entry) x S0 / (S0 + S1) for a merge of S0 into S1, over the merges",
            Text($"({lsm.BlockSize} / {context.Row}) x 1 / (1 + {Overlap}) / {Merges}"),
            Batch,
            2 / SimulatedPagesMoved,
            "The simulated M is 2 over the pages read and written for an insert, "
                + "so its gap is that of write amplification. "
                + "With two components, the memtable and one run, "
                + Text($"M would be {withTwoComponents}. ")
                + "The paper is about a rolling merge, which is lsm-rolling. This tree merges whole files instead."
        );
    }

    private Formula RandomIos() =>
        new(
            "Insert, random IOs (O'Neil)",
            "2 x (IO_M / IO_S) / M",
            Text($"2 x {_streamCost} / {Batch}"),
            InsertIos,
            SimulatedInsertIos,
            Text($"On this device a page costs {_streamCost} as much in a large request as alone. ")
                + "The gap is that of M."
        );

    private Formula AgainstBTree()
    {
        double? bTreeIos = context[FormulaMetrics.BTreePageIos];
        string reason = Text($"Below 1 the LSM wins, which is when M is above {_streamCost}. ");
        if (_streamCost < EntriesPerPage)
        {
            double memtable = context.Bytes * _streamCost / (EntriesPerPage - _streamCost);
            reason += Text($"Two components get there with a memtable of {memtable:B}. ");
        }

        reason += bTreeIos is { } ios
            ? Text($"The scenario's B-tree takes {ios} IOs.")
            : "The scenario has no B-tree, so its 2 IOs are the formula's.";
        return new(
            "Insert, against a B-tree (O'Neil)",
            "2 / (De + 1) x (IO_M / IO_S) / M, with De = 1",
            Text($"2 / 2 x {_streamCost} / {Batch}"),
            InsertIos / 2,
            SimulatedInsertIos / (bTreeIos ?? 2),
            reason
        );
    }

    private Formula Fanout()
    {
        double memtables = Math.Max(1, context.Bytes / lsm.MemtableSize);
        double equalFanout = Math.Pow(memtables, 1 / (depth + 1));
        double? simulated = context[FormulaMetrics.BestFanout];
        string sweep = simulated is null
            ? "Add --sweep engines.fanout=2..32x2 to simulate it."
            : "The simulated one wrote least in the sweep.";
        return new(
            "Best fanout",
            "writes are levels x (1 + F), and levels fall as 1 / ln F, so the best F has the least (1 + F) / ln F",
            Text($"{WriteCost(2)} at 2, {WriteCost(4)} at 4 and {WriteCost(8)} at 8, with the least at F"),
            CheapestFanout(),
            simulated,
            "A somewhat larger fanout writes little more, and it reads less and takes less space. "
                + "O'Neil showed that, for a given number of levels, all should have the same fanout. "
                + Text($"For these {depth + 1} levels that would be {equalFanout}. ")
                + sweep
        );
    }
}
