using IndexSim.Core;
using static IndexSim.Core.Formula;

namespace IndexSim.Models;

/// <summary>The textbook costs of an LSM tree, after O'Neil et al. (1996) and Callaghan (2018).</summary>
internal sealed class LsmFormulas
{
    // The root of ln F = 1 + 1 / F.
    private const double BestFanout = 3.5911;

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
        _levels.Add(
            new Level(
                _isLeveled ? _lsm.L0Trigger : _fanout - 1,
                Math.Min(_lsm.MemtableSize, context.Bytes),
                IsOneFile: true
            )
        );
        for (
            double bytes = context.Bytes;
            _isLeveled && (_levels.Count == 1 || _levels[1].Bytes > tree.BaseLevelSize);
            bytes /= _fanout
        )
        {
            _levels.Insert(1, new Level(1, bytes, IsOneFile: false));
        }

        for (
            double bytes = _lsm.MemtableSize * _fanout;
            !_isLeveled && _levels[^1].Bytes < context.Bytes;
            bytes *= _fanout
        )
        {
            _levels.Add(
                new Level(bytes < context.Bytes ? _fanout - 1 : 1, Math.Min(bytes, context.Bytes), IsOneFile: false)
            );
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

    private IEnumerable<Formula> All() =>
        [Gets(), Seeks(), .. Nexts(), Inserts(), .. ONeil(), Reads(), Writes(), Space(), Cache()];

    private double Entries(Level level) => Bisect(level.Bytes / _context.Row);

    private double Files(Level level) => level.IsOneFile ? 0 : Bisect(level.Bytes / _lsm.FileSize);

    // The simulated tree may have a level more or less than the formula's.
    private FormulaTerm[] Terms(string figure, double? memtable, IEnumerable<double> levels)
    {
        double[] values = [.. levels];
        int count = Math.Max(values.Length, _context.Levels.Count(level => level.Name.StartsWith('L')));
        return
        [
            .. memtable is { } value
                ? [new FormulaTerm("memtable", value, _context[$"byLevel.memtable.{figure}"])]
                : Array.Empty<FormulaTerm>(),
            .. Enumerable
                .Range(0, count)
                .Select(i => new FormulaTerm(
                    $"L{i}",
                    values.ElementAtOrDefault(i),
                    _context[$"byLevel.L{i}.{figure}"]
                )),
        ];
    }

    private Formula Gets()
    {
        bool filters = _lsm.BloomBitsPerKey > 0;
        double[] costs =
        [
            .. _levels.Select((level, i) => level.Runs * (filters && i < Depth ? Files(level) : Entries(level))),
        ];
        return new Formula(
            Get,
            filters
                ? "memtable + finding a file in each upper run + searching the last"
                : "memtable + searching each upper run + searching the last",
            Text($"{_memtable} + ({costs[..^1].Where(cost => cost > 0).DefaultIfEmpty()}) + {costs[^1]}"),
            _memtable + costs.Sum(),
            _context["operations.get.comparisonsPerOp"],
            "A memtable is half full on average, some keys are found above the last run, "
                + "and each L0 file costs a check of its range."
                + (
                    filters
                        ? Text($" Filters spare the upper runs' searches: {Runs - 1} probes by the formula, ")
                            + Text($"{_context["operations.get.bloomProbesPerOp"]} simulated.")
                        : ""
                )
        )
        {
            Terms = Terms("get", _memtable, costs),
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
            _context["seek.comparisons"],
            Text($"Filters cannot help a seek. The formula has all {Runs} runs in place, ")
                + "and a running tree has fewer: it merges them as they come."
        )
        {
            Terms = Terms("seek", _memtable, costs),
        };
    }

    private IEnumerable<Formula> Nexts() =>
        [
            new(
                $"{Next}: linear merge",
                "sources - 1, as in LevelDB",
                Text($"{Runs + 1} - 1"),
                Runs,
                _context["merge.linear"],
                "Every step looks at every memtable and run, and there are fewer of those than at the fullest."
            ),
            new(
                $"{Next}: heap",
                "Callaghan's figure for RocksDB's heap under leveled compaction",
                "1.55",
                1.55,
                _context["merge.heap"],
                "The heap remembers how its root's children compare, so a step that stays in one run costs 1. "
                    + "That is most steps while the last run holds most rows."
            ),
            new(
                $"{Next}: heap that remembers all siblings",
                "Callaghan's figure",
                "1.38",
                1.38,
                _context["merge.siblingHeap"],
                "These are per stored version. With old versions skipped and told apart, "
                    + Text($"a row returned costs {_context["merge.perRow"]} here.")
            ),
        ];

    private Formula Inserts()
    {
        // An entry is compared with the one before it, and finds its way through a heap of the runs being merged.
        double each = 1 + Math.Log2(_isLeveled ? 2 : _fanout);
        double moves = _isLeveled ? _fanout : 1;
        double total = _memtable + 1 + (Depth * moves * each);
        return new Formula(
            Insert,
            "memtable + flush + levels x entries rewritten x comparisons for each",
            Text($"{_memtable} + 1 + {Depth} x {moves} x {each}"),
            total,
            _context["insert.comparisons"],
            "Most of it is background work, which follows write amplification. It comes to "
                + Text($"{_context["insert.comparisons"] / Bisect(_context.Data.Rows)} times a B-tree's descent.")
        )
        {
            Terms = Terms("insert", _memtable, _levels.Select((_, i) => i == 0 ? 1 : moves * each)),
        };
    }

    private IEnumerable<Formula> ONeil()
    {
        double perPage = _lsm.BlockSize / _context.Row;
        double below = _isLeveled ? _fanout : 0;
        double batch = perPage / (1 + below) / Math.Max(1, Depth);
        double stream = _context.StreamCost(_lsm.BlockSize);
        double cost = 2 * stream / batch;
        double? moved = _context["insert.bytesMoved"] / _lsm.BlockSize;
        double? simulated = moved * stream;
        yield return new(
            "M, entries merged into each page (O'Neil)",
            "(page / entry) x S0 / (S0 + S1) for a merge of S0 into S1, over the merges",
            Text($"({_lsm.BlockSize} / {_context.Row}) x 1 / (1 + {below}) / {Math.Max(1, Depth)}"),
            batch,
            2 / moved,
            "The simulated M is 2 over the pages read and written for an insert, "
                + "so its gap is that of write amplification. "
                + "With two components, the memtable and one run, "
                + Text($"M would be {perPage * _lsm.MemtableSize / (_lsm.MemtableSize + _context.Bytes)}.")
        );
        yield return new(
            "Insert, random IOs (O'Neil)",
            "2 x (IO_M / IO_S) / M",
            Text($"2 x {stream} / {batch}"),
            cost,
            simulated,
            Text($"On this device a page costs {stream} as much in a large request as alone. The gap is that of M.")
        );
        yield return new(
            "Insert, against a B-tree (O'Neil)",
            "2 / (De + 1) x (IO_M / IO_S) / M, with De = 1",
            Text($"2 / 2 x {stream} / {batch}"),
            cost / 2,
            simulated / (_context["btree.pageIos"] ?? 2),
            Text($"Below 1 the LSM wins, which is when M is above {stream}. ")
                + (
                    stream < perPage
                        ? "Two components get there with a memtable of "
                            + Text($"{_context.Bytes * stream / (perPage - stream):B}. ")
                        : ""
                )
                + (
                    _context["btree.pageIos"] is { } ios
                        ? Text($"The scenario's B-tree takes {ios} IOs.")
                        : "The scenario has no B-tree, so its 2 IOs are the formula's."
                )
        );
        if (_isLeveled)
        {
            double ratio = Math.Max(1, _context.Bytes / _lsm.MemtableSize);
            yield return new(
                "Best fanout (O'Neil)",
                "the same F at every level, where levels x (1 + F) is least: ln F = 1 + 1 / F",
                Text($"exp(1 + 1 / {BestFanout})"),
                BestFanout,
                _context["bestFanout"],
                "The least is shallow, and a larger fanout reads less and takes less space. "
                    + Text($"These {Depth + 1} levels, all equal, would have {Math.Pow(ratio, 1 / (Depth + 1))}. ")
                    + (
                        _context["bestFanout"] is null
                            ? "Add --sweep engines.fanout=2..32x2 to simulate it."
                            : "The simulated one wrote least in the sweep."
                    )
            );
        }
    }

    private Formula Reads()
    {
        double passes = new BloomFilter(_lsm.BlockedBloom).FalsePositiveRate(_lsm.BloomBitsPerKey);
        return new Formula(
            ReadAmp,
            "(uncached share + upper runs x filter passes) x block / row",
            Text($"({_context.Uncached} + {Runs - 1} x {passes}) x {_lsm.BlockSize} / {_context.Row}"),
            (_context.Uncached + ((Runs - 1) * passes)) * _lsm.BlockSize / _context.Row,
            _context["readAmp"],
            "The formula is for uniform gets. Skew and compression read less, "
                + "a short scan reads a block in every run, and compaction empties the cache."
        );
    }

    private Formula Writes()
    {
        if (_tree.MostRuns is { } runs)
        {
            double upper = _fanout / runs.Upper;
            double last = _fanout / runs.Last;
            double levels = Math.Max(0, Depth - 1);
            return new Formula(
                WriteAmp,
                "flush + upper levels x fanout / runs in each + fanout / runs in the last",
                Text($"1 + {levels} x {upper} + {last}"),
                1 + (levels * upper) + last,
                _context["writeAmp"],
                "A run that is still filling is half its size on average, and overwritten keys merge on the way."
            );
        }

        double each = _isLeveled ? _fanout : 1;
        FormulaTerm[] terms = Terms("writeAmp", null, _levels.Select((_, i) => i == 0 ? 1 : each));
        double? deep = terms.Skip(Math.Min(2, terms.Length - 1)).Average(term => term.Simulated);
        string reason = !_isLeveled
            ? "A merge never rewrites the runs below it. "
                + "The last tier is rewritten whole to drop old versions, and merges above it drop some."
            : Text($"A level costs {deep} here, not {each}. Compaction empties a key range and leaves it to ")
                + "refill, so the file that it takes next is about twice as "
                + "dense as its level and overlaps half as much below. "
                + "Overwritten keys also merge on the way, and the top levels are smaller than their targets.";
        return new Formula(
            WriteAmp,
            _isLeveled ? "flush + levels x fanout" : "flush + tiers",
            Text($"1 + {Depth} x {each}"),
            1 + (Depth * each),
            _context["writeAmp"],
            reason
        )
        {
            Terms = terms,
        };
    }

    private Formula Space() =>
        _isLeveled || _tree.MostRuns is { Last: 1 }
            ? new(
                SpaceAmp,
                "1 + 1 / (fanout - 1)",
                Text($"1 + 1 / {_fanout - 1}"),
                1 + (1 / (_fanout - 1)),
                _context["spaceAmp"],
                "The upper levels hold old versions of the last. "
                    + "L0, headers, filters and indexes add to that, and compression takes from it."
            )
            : new(
                SpaceAmp,
                "(1 + the most copies in the last tier) / 2",
                Text($"(1 + {_tree.MostCopies}) / 2"),
                (1 + _tree.MostCopies) / 2,
                _context["spaceAmp"],
                "The last tier swings between the two, and the tiers above add theirs. "
                    + Text($"A merge holds inputs and outputs at once, so the peak is {_context["spaceAmpPeak"]}.")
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
            _context["cacheAmp"],
            "That is every block index, and the filters above the last run, so it follows the space in use at the end."
        );
    }

    private sealed record Level(double Runs, double Bytes, bool IsOneFile);
}
