using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Importing;

namespace IndexSim.Studies.Monitoring.Rocks;

/// <summary>Reads the dumps of statistics in a RocksDB LOG, and the sizes of the files that it tells of.</summary>
internal sealed partial class DumpReader
{
    private FamilyStats? _family;
    private string[] _columns = [];

    public DumpReader(SourceFile file)
    {
        foreach ((string text, Origin origin) in file.RawLines())
        {
            Read(text, origin);
        }

        // A LOG that is being written may end in the middle of a dump.
        Dumps.RemoveAll(dump => dump.Uptime is null);
        if (Dumps is [.., var before, var last] && last.Tickers.Count < before.Tickers.Count)
        {
            Dumps.Remove(last);
        }
    }

    public List<StatsDump> Dumps { get; } = [];

    public List<NewFile> Files { get; } = [];

    public static bool IsIn(SourceFile file) => file.Text.Contains("** DB Stats **", StringComparison.Ordinal);

    // Counts are cut to thousands, millions or billions, and sizes are binary.
    private static double Number(string text)
    {
        double factor = text[^1] switch
        {
            'K' => 1e3,
            'M' => 1e6,
            'G' => 1e9,
            _ => 1,
        };
        string digits = factor > 1 ? text[..^1] : text;
        return double.TryParse(digits, CultureInfo.InvariantCulture, out double number) ? number * factor : 0;
    }

    private static double Number(Match match, string group) => Number(match.Groups[group].Value);

    private static double UnitOf(string? unit) => Math.Pow(Size.KiB, 1 + "KMGT".IndexOf(unit?[0] ?? 'M'));

    private static double Field(string json, string name) =>
        Regex.Match(json, $@"""{name}"": (\d+)") is { Success: true } match ? Number(match.Groups[1].Value) : 0;

    private void Read(string line, Origin origin)
    {
        if (NewFileOf().Match(line) is { Success: true } created)
        {
            double Of(string name) => Field(line, name);
            string family = created.Groups[1].Value;
            Files.Add(
                new NewFile(family, Of("file_size"), Of("num_entries"), Of("raw_key_size"), Of("raw_value_size"))
            );
            return;
        }

        // Text that a program printed with GetProperty has no line that announces it.
        bool isDbStats = line.Contains("** DB Stats **", StringComparison.Ordinal);
        Match heading = FamilyHeading().Match(line);
        bool isUnannounced =
            Dumps.Count == 0 ? isDbStats || heading.Success : isDbStats && Dumps[^1].Uptime is not null;
        if (isUnannounced || line.Contains("DUMPING STATS", StringComparison.Ordinal))
        {
            Dumps.Add(new StatsDump(origin));
        }

        if (isDbStats || heading.Success)
        {
            _family = heading.Success ? Family(heading) : null;
        }
        else if (Dumps.Count > 0 && Ticker().Match(line) is { Success: true } ticker)
        {
            Dumps[^1].Tickers[ticker.Groups["name"].Value] = Number(ticker, "count");
        }
        else if (_family is not null)
        {
            ReadOfFamily(line, _family);
        }
        else if (Dumps.Count > 0)
        {
            ReadOfDatabase(line, Dumps[^1]);
        }
    }

    private FamilyStats Family(Match heading)
    {
        string name = heading.Groups["name"].Value;
        Dumps[^1].Families.TryAdd(name, new FamilyStats());
        FamilyStats family = Dumps[^1].Families[name];

        // Some versions print the histograms twice.
        family.FileReads = heading.Groups["reads"].Success ? 0 : family.FileReads;
        return family;
    }

    private static void ReadOfDatabase(string line, StatsDump dump)
    {
        WriteCounts counts = line.StartsWith("Interval", StringComparison.Ordinal) ? dump.Interval : dump.Total;
        if (Uptime().Match(line) is { Success: true } uptime)
        {
            dump.Uptime = Number(uptime, "total");
            dump.Total.Seconds = Number(uptime, "total");
            dump.Interval.Seconds = Number(uptime, "interval");
        }
        else if (Writes().Match(line) is { Success: true } writes)
        {
            counts.Batches = Number(writes, "batches");
            counts.Keys = Number(writes, "keys");
            counts.Bytes = Number(writes, "rate") * Size.MiB * counts.Seconds;
        }
        else if (Log().Match(line) is { Success: true } log)
        {
            counts.LogBytes = Number(log, "rate") * Size.MiB * counts.Seconds;
        }
    }

    private void ReadOfFamily(string line, FamilyStats family)
    {
        if (line.StartsWith("Level ", StringComparison.Ordinal))
        {
            _columns = line.Split(' ', StringSplitOptions.RemoveEmptyEntries);
        }
        else if (LevelRow().Match(line) is { Success: true } row)
        {
            ReadLevel(row, family);
        }
        else if (Uptime().Match(line) is { Success: true } uptime)
        {
            family.Uptime = Number(uptime, "total");
        }
        else if (Flushed().Match(line) is { Success: true } flushed)
        {
            family.FlushBytes = Number(flushed, "size") * Size.GiB;
        }
        else if (Compacted().Match(line) is { Success: true } compacted)
        {
            double seconds = family.Uptime > 0 ? family.Uptime : double.PositiveInfinity;
            family.BytesWritten = StatsDump.Bytes(Number(compacted, "size"), Number(compacted, "rate"), seconds);
        }
        else if (FileReads().Match(line) is { Success: true } reads)
        {
            family.FileReads += Number(reads, "count");
        }
    }

    // The first three columns are the level, its files and its size, which is in MB unless a unit follows it.
    private void ReadLevel(Match row, FamilyStats family)
    {
        string level = row.Groups["level"].Value;
        if (level != "Sum")
        {
            family.LevelBytes[level] =
                Number(row, "size") * UnitOf(row.Groups["unit"].Success ? row.Groups["unit"].Value : null);
            return;
        }

        string[] cells = row.Groups["rest"].Value.Split(' ', StringSplitOptions.RemoveEmptyEntries);
        double Cell(string column) => Number(cells.ElementAtOrDefault(Array.IndexOf(_columns, column) - 3) ?? "0");
        family.Compacted = (Cell("Read(GB)") * Size.GiB, Cell("KeyIn"));

        // The oldest layouts have no line for this.
        family.BytesWritten = Math.Max(family.BytesWritten, Cell("Write(GB)") * Size.GiB);
    }

    [GeneratedRegex("""EVENT_LOG_v1 .*"cf_name": "([^"]*)".*"table_file_creation".*"num_entries": [1-9]""")]
    private static partial Regex NewFileOf();

    [GeneratedRegex(@"\*\* (Compaction Stats|(?<reads>File Read Latency Histogram By Level)) \[(?<name>.*)\] \*\*")]
    private static partial Regex FamilyHeading();

    [GeneratedRegex(@"^\s*rocksdb\.(?<name>\S+) COUNT : (?<count>\d+)")]
    private static partial Regex Ticker();

    [GeneratedRegex(@"^Uptime\(secs\): (?<total>[\d.]+) total, (?<interval>[\d.]+) interval")]
    private static partial Regex Uptime();

    [GeneratedRegex(@"^\w+ writes: (?<batches>\w+) writes, (?<keys>\w+) keys, .* (?<rate>[\d.]+) MB/s")]
    private static partial Regex Writes();

    [GeneratedRegex(@"^\w+ WAL: .* (?<rate>[\d.]+) MB/s")]
    private static partial Regex Log();

    [GeneratedRegex(@"^\s*(?<level>L\d+|Sum)\s+\d+/\d+\s+(?<size>[\d.]+)( (?<unit>[KMGT])B)?\s(?<rest>.*)")]
    private static partial Regex LevelRow();

    [GeneratedRegex(@"^Flush\(GB\): (cumulative|accumulative) (?<size>[\d.]+)")]
    private static partial Regex Flushed();

    [GeneratedRegex(@"^Cumulative compaction: (?<size>[\d.]+) GB write, (?<rate>[\d.]+) MB/s write")]
    private static partial Regex Compacted();

    [GeneratedRegex(@"^Count: (?<count>\d+) +Average")]
    private static partial Regex FileReads();
}
