using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>Reads fio's JSON output, which may be several documents with notes between them.</summary>
internal static partial class FioJson
{
    private const string Mark = "\"fio version\"";

    private static readonly (string Level, int Depth)[] Levels =
    [
        ("1", 1),
        ("2", 2),
        ("4", 4),
        ("8", 8),
        ("16", 16),
        ("32", 32),
        (">=64", 64),
    ];

    public static bool Is(SourceFile file) => file.Text.Contains(Mark, StringComparison.Ordinal);

    /// <summary>The jobs of each run in the file.</summary>
    public static List<FioJob[]> Runs(SourceFile file)
    {
        List<FioJob[]> runs = [];
        foreach (string json in Documents(file.Text))
        {
            FioJob[] jobs = Jobs(NodeParser.Parse(json, new Origin(file.Path)));
            if (runs.Count > 0 && IsInterim(runs[^1], jobs))
            {
                runs.RemoveAt(runs.Count - 1);
            }

            runs.Add(jobs);
        }

        return runs.Count > 0 ? runs : throw new InputException(new Origin(file.Path), "This fio output has no jobs.");
    }

    // With --status-interval, fio reports the same jobs again and again, each time from their start. A run that was
    // repeated has the same jobs too, but took the same time.
    private static bool IsInterim(FioJob[] earlier, FioJob[] later)
    {
        static bool IsSameJob(FioJob one, FioJob other) =>
            one.Name == other.Name && (one.Iops == 0 || one.Options.SequenceEqual(other.Options));

        double before = earlier.Sum(job => job.Seconds);
        double after = later.Sum(job => job.Seconds);
        bool isRepeat = before > 0 && after < 1.02 * before;
        return !isRepeat && earlier.Length == later.Length && earlier.Zip(later, IsSameJob).All(isSame => isSame);
    }

    private static FioJob[] Jobs(Node root)
    {
        FioJob[] jobs =
        [
            .. ((root["jobs"] ?? root["client_stats"])?.Items ?? [])
                .Select(job => FioGlobals.Apply(root["global options"], Job(job)))
                .Where(job => job.Name != "All clients"),
        ];
        return jobs.Length > 0 ? jobs : throw new InputException(root.Origin, "This fio output has no jobs.");
    }

    private static FioJob Job(Node job)
    {
        string name = job["jobname"]?.Text ?? "";
        Dictionary<string, string> options = [];
        foreach ((string key, Node value) in job["job options"]?.Members ?? [])
        {
            options[key] = value.Text.Trim();
        }

        return new FioJob(job.Origin, name, job["groupid"]?.Text ?? name, options)
        {
            Read = Side(job["read"]),
            Write = Side(job["write"]),
            Trim = Side(job["trim"]),
            Mixed = Side(job["mixed"]),
            SyncLatency = Number(job["sync"]?["lat_ns"]?["mean"]) / 1e9,
            Depth = job["iodepth_level"] is { } levels ? Levels.MaxBy(level => Number(levels[level.Level])).Depth : 0,
            Error = Number(job["error"]),
        };
    }

    // Before fio 2.99, latency was in microseconds and bandwidth only in KiB/s.
    private static FioSide Side(Node? side) =>
        new(
            Number(side?["iops"]),
            side?["bw_bytes"] is { } bytes ? Number(bytes) : Number(side?["bw"]) * Size.KiB,
            side?["lat_ns"] is { } whole ? Number(whole["mean"]) / 1e9 : Number(side?["lat"]?["mean"]) / 1e6,
            Number(side?["runtime"]) / 1000
        );

    // A json+ histogram has more keys than a scenario may, so it is emptied. Line numbers survive that, and the removal
    // of what comes before each document.
    private static IEnumerable<string> Documents(string text)
    {
        static string LineBreaksOf(ReadOnlySpan<char> part) => new('\n', part.Count('\n'));

        Match start = DocumentStart().Match(text);
        while (start.Success)
        {
            int end = EndOfObject(text, start.Index);
            string json = LineBreaksOf(text.AsSpan(0, start.Index)) + text[start.Index..end];
            if (json.Contains(Mark, StringComparison.Ordinal))
            {
                yield return Histogram().Replace(json, bins => $"\"bins\":{{{LineBreaksOf(bins.Value)}}}");
            }

            start = DocumentStart().Match(text, end);
        }
    }

    // An object that is cut short runs to the end of the text, where the parser says what is wrong with it.
    private static int EndOfObject(string text, int start)
    {
        int depth = 0;
        foreach (Match token in BraceOrString().Matches(text, start))
        {
            depth += token.Value switch
            {
                "{" => 1,
                "}" => -1,
                _ => 0,
            };
            if (depth == 0)
            {
                return token.Index + 1;
            }
        }

        return text.Length;
    }

    private static double Number(Node? node)
    {
        if (node is null)
        {
            return 0;
        }

        bool isNumber = double.TryParse(node.Text, NumberStyles.Float, CultureInfo.InvariantCulture, out double number);
        if (isNumber && number is >= 0 and < 1e18)
        {
            return number;
        }

        throw new InputException(node.Origin, $"Expected a measurement of 0 or more, but found {node.Describe()}.");
    }

    [GeneratedRegex("\\{\\s*\"")]
    private static partial Regex DocumentStart();

    [GeneratedRegex("""[{}]|"(?>[^"\\\n]+|\\.)*["]""")]
    private static partial Regex BraceOrString();

    [GeneratedRegex("""["]bins"\s*:\s*\{[^{}]*\}""")]
    private static partial Regex Histogram();
}
