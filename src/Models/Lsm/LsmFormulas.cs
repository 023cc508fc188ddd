using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Teaching;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using static IndexSim.Core.Formula;

namespace IndexSim.Models.Lsm;

/// <summary>The textbook costs of an LSM tree, after O'Neil et al. (1996) and Callaghan (2018).</summary>
internal sealed class LsmFormulas
{
    private readonly FormulaContext _context;
    private readonly TextbookTree _tree;
    private readonly LsmSettings _lsm;
    private readonly bool _isLeveled;
    private readonly double _fanout;
    private readonly double _memtable;

    // From L0 down, at their fullest.
    private readonly List<Level> _levels = [];

    private LsmFormulas(FormulaContext context, LsmSettings lsm, TextbookTree tree)
    {
        _context = context;
        _tree = tree;
        _lsm = lsm;
        _isLeveled = tree.BaseLevelSize is not null;
        _fanout = tree.Fanout;
        _memtable = Bisect(Math.Min(_lsm.MemtableSize, context.Bytes) / context.Row);
        if (_isLeveled)
        {
            AddLevels();
        }
        else if (tree.MostRuns is { } runs)
        {
            AddHybridLevels(runs.Upper, runs.Last);
        }
        else
        {
            AddTiers();
        }
    }

    private double Runs => _levels.Sum(level => level.Runs);

    private double Depth => _levels.Count - 1;

    public static EngineTextbook Textbook(LsmTreeSettings settings)
    {
        EngineTextbook textbook = settings.Compaction.Textbook(settings.Lsm) is { } tree
            ? new EngineTextbook(context => new LsmFormulas(context, settings.Lsm, tree).All())
            : EngineTextbook.Ideal;
        return textbook with { Fanout = settings.Lsm.Fanout };
    }

    // Levels are sized from the last upwards, until one is no larger than the base level.
    private void AddLevels()
    {
        _levels.Add(FirstLevel(_lsm.L0Trigger));
        double bytes = _context.Bytes;
        do
        {
            _levels.Insert(1, new Level(1, bytes, IsOneFile: false));
            bytes /= _fanout;
        } while (_levels[1].Bytes > _tree.BaseLevelSize);
    }

    // Tiers are sized from the memtable downwards, until one run holds all the data.
    private void AddTiers()
    {
        _levels.Add(FirstLevel(_fanout - 1));
        double bytes = _lsm.MemtableSize * _fanout;
        while (_levels[^1].Bytes < _context.Bytes)
        {
            double runs = bytes < _context.Bytes ? _fanout - 1 : 1;
            _levels.Add(new Level(runs, Math.Min(bytes, _context.Bytes), IsOneFile: false));
            bytes *= _fanout;
        }
    }

    // The last level is the first that can hold all the data, and the others are sized from it upwards. A level is
    // merged away when its last run arrives, so it holds one less than the fanout at most.
    private void AddHybridLevels(double upperRuns, double lastRuns)
    {
        double fullL0 = (double)_lsm.MemtableSize * _lsm.L0Trigger;
        double depth = Math.Max(1, Math.Ceiling(Math.Log(_context.Bytes / fullL0, _fanout)));
        double runs = Math.Min(upperRuns, _fanout - 1);
        _levels.Add(FirstLevel(_lsm.L0Trigger));
        for (double above = depth - 1; above > 0; above--)
        {
            _levels.Add(new Level(runs, _context.Bytes / Math.Pow(_fanout, above) / upperRuns, IsOneFile: false));
        }

        _levels.Add(new Level(lastRuns, _context.Bytes / lastRuns, IsOneFile: false));
    }

    private Level FirstLevel(double runs) => new(runs, Math.Min(_lsm.MemtableSize, _context.Bytes), IsOneFile: true);

    private IEnumerable<Formula> All()
    {
        var oNeil = new ONeilFormulas(_context, _lsm, _tree, Depth);
        return
        [
            Gets(),
            Seeks(),
            .. Nexts(),
            Inserts(),
            .. oNeil.All(),
            Reads(),
            AbsentReads(),
            FilterBitsByLevel(),
            Writes(),
            Space(),
            Cache(),
        ];
    }

    private double Entries(Level level) => Bisect(level.Bytes / _context.Row);

    private double Files(Level level) => level.IsOneFile ? 0 : Bisect(level.Bytes / _lsm.FileSize);

    // The simulated tree may have a level more or less than the formula's.
    private FormulaTerm[] Terms(MetricFamily figure, double? memtable, IEnumerable<double> levels)
    {
        double[] values = [.. levels];
        int count = Math.Max(values.Length, _context.Levels.Count(level => level.Name.StartsWith('L')));
        List<FormulaTerm> terms = [];
        if (memtable is { } value)
        {
            terms.Add(new FormulaTerm("memtable", value, _context[figure["memtable"]]));
        }

        for (int i = 0; i < count; i++)
        {
            terms.Add(new FormulaTerm($"L{i}", values.ElementAtOrDefault(i), _context[figure[$"L{i}"]]));
        }

        return [.. terms];
    }

    private Formula Gets()
    {
        bool filters = _lsm.BloomBitsPerKey > 0;
        double RunCost(Level level, int depth) => filters && depth < Depth ? Files(level) : Entries(level);
        double[] costs = [.. _levels.Select((level, depth) => level.Runs * RunCost(level, depth))];
        IEnumerable<double> upperCosts = costs[..^1].Where(cost => cost > 0).DefaultIfEmpty();
        string reason =
            "A memtable is half full on average, some keys are found above the last run, "
            + "and each L0 file costs a check of its range.";
        if (filters)
        {
            reason +=
                Text($" Filters spare the upper runs' searches: {Runs - 1} probes by the formula, ")
                + Text($"{_context[Metric.BloomProbesPerOp.OfKind("get")]} simulated.");
        }

        return new Formula(
            Get,
            filters
                ? "memtable + finding a file in each upper run + searching the last"
                : "memtable + searching each upper run + searching the last",
            Text($"{_memtable} + ({upperCosts}) + {costs[^1]}"),
            _memtable + costs.Sum(),
            _context[Metric.ComparisonsPerOp.OfKind("get")],
            reason
        )
        {
            Terms = Terms(Metric.GetComparisonsByLevel, _memtable, costs),
        };
    }

    private Formula Seeks()
    {
        double[] costs = [.. _levels.Select(level => level.Runs * Entries(level))];
        return new Formula(
            Seek,
            "memtable + searching every run",
            Text($"{_memtable} + {_levels[0].Runs} x {Entries(_levels[0])} + ({costs[1..].DefaultIfEmpty()})"),
            _memtable + costs.Sum(),
            _context[FormulaMetrics.SeekComparisons],
            Text($"Filters cannot help a seek. The formula has all {Runs} runs in place, ")
                + "and a running tree has fewer: it merges them as they come."
        )
        {
            Terms = Terms(Metric.SeekComparisonsByLevel, _memtable, costs),
        };
    }

    private IEnumerable<Formula> Nexts() =>
        [
            new(
                $"{Next}: linear merge",
                "sources - 1, as in LevelDB",
                Text($"{Runs + 1} - 1"),
                Runs,
                _context[Metric.MergeLinear],
                "Every step looks at every memtable and run, and there are fewer of those than at the fullest."
            ),
            new(
                $"{Next}: heap",
                "Callaghan's figure for RocksDB's heap under leveled compaction",
                "1.55",
                1.55,
                _context[Metric.MergeHeap],
                "The heap remembers how its root's children compare, so a step that stays in one run costs 1. "
                    + "That is most steps while the last run holds most rows."
            ),
            new(
                $"{Next}: heap that remembers all siblings",
                "Callaghan's figure",
                "1.38",
                1.38,
                _context[Metric.MergeSiblingHeap],
                "These are per stored version. With old versions skipped and told apart, "
                    + Text($"a row returned costs {_context[Metric.MergePerRow]} here.")
            ),
        ];

    private Formula Inserts()
    {
        // An entry is compared with the one before it, and finds its way through a heap of the runs being merged.
        double each = 1 + Math.Log2(_isLeveled ? 2 : _fanout);
        double moves = _isLeveled ? _fanout : 1;
        double total = _memtable + 1 + (Depth * moves * each);
        double? descents = _context[FormulaMetrics.InsertComparisons] / Bisect(_context.Data.Rows);
        return new Formula(
            Insert,
            "memtable + flush + levels x entries rewritten x comparisons for each",
            Text($"{_memtable} + 1 + {Depth} x {moves} x {each}"),
            total,
            _context[FormulaMetrics.InsertComparisons],
            "Most of it is background work, which follows write amplification. It comes to "
                + Text($"{descents} times a B-tree's descent.")
        )
        {
            Terms = Terms(
                Metric.InsertComparisonsByLevel,
                _memtable,
                _levels.Select((_, i) => i == 0 ? 1 : moves * each)
            ),
        };
    }

    // The share of gets for keys that are not in one of a level's runs that its filter passes.
    private double FalsePositiveRate(Level level) =>
        new BloomFilter(_lsm.BlockedBloom).FalsePositiveRate(BitsPerKey(level));

    private double BitsPerKey(Level level)
    {
        bool isUnfiltered = ReferenceEquals(level, _levels[^1]) && !_lsm.BloomOnLastLevel;
        double bits = isUnfiltered ? 0 : _lsm.BloomBitsPerKey;
        if (_lsm.Monkey && bits > 0)
        {
            double total = _levels.Sum(one => one.Runs * one.Bytes);
            double entropy = _levels.Sum(one => one.Runs * one.Bytes / total * Math.Log(total / one.Bytes));
            bits = FilterBits.MonkeyBits(bits, total / level.Bytes, entropy);
        }

        return bits;
    }

    private Formula FilterBitsByLevel()
    {
        double mean =
            _levels.Sum(level => level.Runs * level.Bytes * BitsPerKey(level))
            / _levels.Sum(level => level.Runs * level.Bytes);
        return new Formula(
            Formula.BitsByLevel,
            "the mean of the levels' bits, weighted by their keys",
            Text($"{mean}"),
            mean,
            null,
            _lsm.Monkey
                ? "Monkey makes each run's false positive rate proportional to its size."
                : "Every run that has a filter gets the same bits for each key."
        )
        {
            Terms =
            [
                .. _levels.Select(
                    (level, i) =>
                        new FormulaTerm($"L{i}", BitsPerKey(level), null)
                        {
                            Runs = level.Runs,
                            FalsePositiveRate = FalsePositiveRate(level),
                        }
                ),
            ],
        };
    }

    private string FalsePositives(IEnumerable<Level> levels) =>
        string.Join(
            " + ",
            levels.Select(level => Text($"{level.Runs} x {FalsePositiveRate(level)}")).DefaultIfEmpty("0")
        );

    private Formula Reads()
    {
        // The key is in the oldest run, so that one's filter passes it rightly.
        Level[] withLast = [.. _levels[..^1], _levels[^1] with { Runs = _levels[^1].Runs - 1 }];
        Level[] upper = [.. withLast.Where(level => level.Runs > 0)];
        double wasted = upper.Sum(level => level.Runs * FalsePositiveRate(level));
        return new Formula(
            ReadAmp,
            "(uncached share + each upper level's runs x false positive rate) x block / row",
            Text($"({_context.Uncached} + {FalsePositives(upper)}) x {_lsm.BlockSize} / {_context.Row}"),
            (_context.Uncached + wasted) * _lsm.BlockSize / _context.Row,
            _context[Metric.ReadAmp],
            "The formula is for uniform gets, with every level at its fullest. Skew and compression read less, "
                + "and compaction empties the cache."
        );
    }

    private Formula AbsentReads() =>
        new(
            Formula.AbsentReads,
            "each level's runs x false positive rate",
            FalsePositives(_levels),
            _levels.Sum(level => level.Runs * FalsePositiveRate(level)),
            _context[Metric.ReadsPerOp.OfKind("getAbsent")],
            "A running tree has fewer runs than at its fullest, and the cache holds some blocks. "
                + (
                    _lsm.Monkey
                        ? "Monkey gives small runs more bits, so most false positives are in the largest."
                        : "Every filter has the same bits for each key, so a small run wastes as much as a large one."
                )
        );

    private Formula Writes() =>
        _tree.MostRuns is { } runs ? HybridWrites(runs.Upper, runs.Last) : LeveledOrTieredWrites();

    private Formula HybridWrites(double upperRuns, double lastRuns)
    {
        double upper = _fanout / upperRuns;
        double last = _fanout / lastRuns;
        double levels = Math.Max(0, Depth - 1);
        return new Formula(
            WriteAmp,
            "flush + upper levels x fanout / runs in each + fanout / runs in the last",
            Text($"1 + {levels} x {upper} + {last}"),
            1 + (levels * upper) + last,
            _context[Metric.WriteAmp],
            "A run that is still filling is half its size on average, and overwritten keys merge on the way."
        );
    }

    private Formula LeveledOrTieredWrites()
    {
        double each = _isLeveled ? _fanout : 1;
        FormulaTerm[] terms = Terms(Metric.WriteAmpByLevel, null, _levels.Select((_, i) => i == 0 ? 1 : each));
        double? mean = terms.Skip(1).Average(term => term.Simulated);
        string reason = !_isLeveled
            ? "A merge never rewrites the runs below it. "
                + "The last tier is rewritten whole to drop old versions, and merges above it drop some."
            : Text($"A level below L0 costs {mean} on average, not {each}. ")
                + "Compaction empties a key range and leaves it to refill, "
                + "so the file that it takes next is about twice as "
                + "dense as its level and overlaps half as much below. "
                + "Overwritten keys also merge on the way, and the top levels are smaller than their targets.";
        return new Formula(
            WriteAmp,
            _isLeveled ? "flush + levels x fanout" : "flush + tiers",
            Text($"1 + {Depth} x {each}"),
            1 + (Depth * each),
            _context[Metric.WriteAmp],
            reason
        )
        {
            Terms = terms,
        };
    }

    private Formula Space() => _isLeveled || _tree.MostRuns is { Last: 1 } ? SpaceWithOneLastRun() : TieredSpace();

    private Formula SpaceWithOneLastRun() =>
        new(
            SpaceAmp,
            "1 + 1 / (fanout - 1)",
            Text($"1 + 1 / {_fanout - 1}"),
            1 + (1 / (_fanout - 1)),
            _context[Metric.SpaceAmp],
            "The upper levels hold old versions of the last. "
                + "L0, headers, filters and indexes add to that, and compression takes from it."
        );

    private Formula TieredSpace() =>
        new(
            SpaceAmp,
            "(1 + the most copies in the last tier) / 2",
            Text($"(1 + {_tree.MostCopies}) / 2"),
            (1 + _tree.MostCopies) / 2,
            _context[Metric.SpaceAmp],
            "The last tier swings between the two, and the tiers above add theirs. "
                + Text($"A merge holds inputs and outputs at once, so the peak is {_context[Metric.SpaceAmpPeak]}.")
        );

    private Formula Cache()
    {
        double space = Space().Value;
        double entry = _context.Data.KeySize + 8;
        double filter = _lsm.BloomBitsPerKey > 0 ? _lsm.BloomBitsPerKey / 8 : _context.Row;
        return new Formula(
            CacheAmp,
            "space x (key + pointer) / block + (space - 1) x filter / row",
            Text($"{space} x {entry} / {_lsm.BlockSize} + {space - 1} x {filter} / {_context.Row}"),
            (space * entry / _lsm.BlockSize) + ((space - 1) * filter / _context.Row),
            _context[Metric.CacheAmp],
            "That is every block index, and the filters above the last run, so it follows the space in use at the end."
        );
    }

    private sealed record Level(double Runs, double Bytes, bool IsOneFile);
}
