using IndexSim.Core;
using MathNet.Numerics.RootFinding;

namespace IndexSim.Studies.Monitoring.Rocks;

/// <summary>
/// Works out RocksDB's column families. It counts calls only for the whole database, so they are shared out by each
/// family's flushes and file reads, and then tilted until their mean size is the one that was counted.
/// </summary>
internal sealed class Families(DumpWindow window, IReadOnlyList<NewFile> files)
{
    // Every key in a file ends with its sequence number and its kind.
    private const int KeyTrailer = 8;

    // A write batch has a header, and for each key a kind, a family and two lengths, as in write_batch.cc.
    private const double BatchHeader = 12;
    private const double KeyOverhead = 4;

    // Assumed, if the LOG tells of no new files.
    private const int UsualKey = 16;
    private const int UsualValue = 100;

    // RocksDB stores a block plain unless compression saves an eighth of it.
    private const double LeastUsefulCompression = 0.875;

    public double Batches =>
        window.HasTickers ? window.Rate("write.self", "write.other") : window.Rate(one => one.Batches);

    public double Gets => window.Rate("number.keys.read", "number.multiget.keys.read");

    /// <summary>A get of a key that is not there mostly ends at the filters, so the twin leaves it out.</summary>
    public double GetsFound => Math.Min(Gets, window.Rate("memtable.hit", "l0.hit", "l1.hit", "l2andup.hit"));

    /// <summary>Compactions miss the cache too, but add nothing to it.</summary>
    public double? Misses => window.HasTickers ? window.Rate("block.cache.add") : null;

    private double Puts => window.HasTickers ? window.Rate("number.keys.written") : window.Rate(one => one.Keys);

    private double MeanPut
    {
        get
        {
            double bytes = window.HasTickers ? window.Rate("bytes.written") : window.Rate(one => one.Bytes);
            return ((bytes - (Batches * BatchHeader)) / Puts) - KeyOverhead;
        }
    }

    public List<ObservedTable> Tables()
    {
        List<ObservedTable> tables =
        [
            .. window
                .Families.Where(one => one.Stats.LevelBytes.Values.Sum() > 0)
                .Select(one => Table(one.Name, one.Stats)),
        ];
        if (tables.Count == 0)
        {
            return tables;
        }

        double[] fileReads = Shares(tables, table => window.Rate(table.Name, stats => stats.FileReads));
        double[] flushed = Shares(tables, table =>
            window.Rate(table.Name, stats => stats.FlushBytes) * table.Rows / table.Bytes
        );
        double meanGet = window.Rate("bytes.read", "number.multiget.bytes.read") / GetsFound;
        (Reads scans, ObservedTable scanned) = Scans(tables);
        double[] readByGets =
        [
            .. fileReads.Select((share, i) => tables[i] == scanned ? WithoutScans(share, scans, scanned) : share),
        ];
        double[] gets = Tilted(readByGets, [.. tables.Select(table => (double)table.ValueSize)], meanGet);
        double[] puts = Tilted(flushed, [.. tables.Select(RowSize)], MeanPut);
        return
        [
            .. tables.Select(
                (table, i) =>
                    table with
                    {
                        Traffic = new Traffic
                        {
                            ByKey = Reads
                                .Of(GetsFound * gets[i], GetsFound * gets[i])
                                .Plus(table == scanned ? scans : default),
                            Puts = Puts * puts[i],
                        },
                        Misses = Misses * fileReads[i],
                    }
            ),
        ];
    }

    private static double RowSize(ObservedTable table) => table.KeySize + table.ValueSize;

    // If the figure is zero for all of them, their rows stand in.
    private static double[] Shares(List<ObservedTable> tables, Func<ObservedTable, double> figure)
    {
        double[] figures = [.. tables.Select(tables.Sum(figure) > 0 ? figure : table => table.Rows)];
        return [.. figures.Select(one => one / figures.Sum())];
    }

    // Multiplies each share by a power of its size, which is the least change that gives the mean.
    private static double[] Tilted(double[] shares, double[] sizes, double mean)
    {
        // Assumed. The bound keeps a small error in the mean from emptying a family whose rows are of a like size.
        const double MostPower = 4;
        double[] At(double power)
        {
            double[] weights = [.. shares.Zip(sizes, (share, size) => share * Math.Pow(Math.Max(1, size), power))];
            return [.. weights.Select(weight => weight / weights.Sum())];
        }

        double Excess(double power) => At(power).Zip(sizes, (share, size) => share * size).Sum() - mean;
        if (!double.IsFinite(mean))
        {
            return At(0);
        }

        double nearestBound = Excess(0) > 0 ? -MostPower : MostPower;
        return At(Brent.TryFindRoot(Excess, -MostPower, MostPower, 1e-6, 100, out double root) ? root : nearestBound);
    }

    // All scans go to the family whose rows are nearest in size to those that iterators returned.
    private (Reads Scans, ObservedTable Table) Scans(List<ObservedTable> tables)
    {
        double rows = window.Rate("number.db.seek.found", "number.db.next.found", "number.db.prev.found");
        double rowSize = window.Rate("db.iter.bytes.read") / Math.Max(1e-9, rows);
        double nearest = tables.Min(table => Math.Abs(RowSize(table) - rowSize));

        // Of those within a few bytes, the largest is the likeliest.
        ObservedTable scanned = tables
            .Where(table => Math.Abs(RowSize(table) - rowSize) <= nearest + KeyTrailer)
            .MaxBy(table => table.Bytes)!;
        return (Reads.Of(window.Rate("number.db.seek"), rows), scanned);
    }

    // A seek reads a block on every level, and a get that the memtable cannot answer reads one in all.
    private double WithoutScans(double shareOfFileReads, Reads scans, ObservedTable scanned)
    {
        // Assumed: gets account for at least this much of any family's reads.
        const double LeastByGets = 0.1;
        int levels = window
            .Families.First(one => one.Name == scanned.Name)
            .Stats.LevelBytes.Count(level => level.Value > 0);
        double byScans = scans.Searches * levels;
        double shareOfScans = byScans / Math.Max(1e-9, byScans + GetsFound - window.Rate("memtable.hit"));
        return Math.Max(LeastByGets * shareOfFileReads, shareOfFileReads - shareOfScans);
    }

    private ObservedTable Table(string name, FamilyStats stats)
    {
        (double key, double value, double stored) = EntrySize(name, stats);
        double bytes = stats.LevelBytes.Values.Sum();

        // The largest level holds nearly every row. Assumed: old versions in the others add a quarter at most.
        const double MostSpaceAmp = 1.25;
        double live = Math.Max(stats.LevelBytes.Values.Max(), bytes / MostSpaceAmp);
        double left = stored / (key + KeyTrailer + value);
        return new ObservedTable(name, Math.Max(1, live / stored), bytes)
        {
            KeySize = (int)Math.Clamp(Math.Round(key), 1, Size.KiB),
            ValueSize = (int)Math.Clamp(Math.Round(value), 0, 16 * Size.MiB),
            CompressesTo = left < LeastUsefulCompression ? Math.Max(0.01, left) : null,
        };
    }

    private (double Key, double Value, double Stored) EntrySize(string name, FamilyStats stats)
    {
        // The upper levels are often plain, and the lower ones hold the data.
        NewFile[] own = [.. files.Where(file => file.Family == name && file.Bytes > 0)];
        NewFile[] compressed =
        [
            .. own.Where(file => file.Bytes < LeastUsefulCompression * (file.KeyBytes + file.ValueBytes)),
        ];
        NewFile[] sample = compressed.Length > 0 ? compressed : own;
        double entries = sample.Sum(file => file.Entries);
        if (entries > 0)
        {
            double Mean(Func<NewFile, double> bytes) => sample.Sum(bytes) / entries;
            return (Mean(file => file.KeyBytes) - KeyTrailer, Mean(file => file.ValueBytes), Mean(file => file.Bytes));
        }

        // Compactions' reads are printed to a tenth of a GB.
        double row = MeanPut > UsualKey ? MeanPut : UsualKey + UsualValue;
        bool isMeasurable = stats.Compacted is { Bytes: >= Size.GiB, Keys: > 0 };
        return (
            UsualKey,
            row - UsualKey,
            isMeasurable ? stats.Compacted.Bytes / stats.Compacted.Keys : row + KeyTrailer
        );
    }
}
