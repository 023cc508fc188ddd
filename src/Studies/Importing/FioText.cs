using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Reads fio's ordinary output. A run starts with a line for each job, which has a few of its options, and ends with a
/// block of results for each. The figures have three or four digits.
/// </summary>
internal static partial class FioText
{
    private const string Figure = @" *(?<value>[0-9]{1,15}(\.[0-9]+)?)";

    public static bool Is(SourceFile file) => ResultStart().IsMatch(file.Text);

    /// <summary>The jobs of each run in the file.</summary>
    public static List<FioJob[]> Runs(SourceFile file)
    {
        Match[] announced = [.. Announcement().Matches(file.Text).Cast<Match>()];
        Match[] starts = [.. ResultStart().Matches(file.Text).Cast<Match>()];
        List<OrderedDictionary<string, FioJob>> runs = [];
        Match[] ofRun = [];
        foreach ((int i, Match start) in starts.Index())
        {
            int previous = i == 0 ? -1 : starts[i - 1].Index;
            Match[] fresh = [.. announced.Where(line => line.Index > previous && line.Index < start.Index)];
            if (i == 0 || fresh.Length > 0)
            {
                ofRun = fresh;
                runs.Add([]);
            }

            int end = i + 1 < starts.Length ? starts[i + 1].Index : file.Text.Length;
            var origin = new Origin(file.Path, file.Text.AsSpan(0, start.Index).Count('\n') + 1);
            FioJob job = Job(start, file.Text[start.Index..end], ofRun, origin);

            // With --status-interval a process is reported several times, and its last report covers the whole run.
            runs[^1][$"{job.Name} {job.Group} {start.Groups["pid"].Value}"] = job;
        }

        return [.. runs.Select(run => run.Values.ToArray())];
    }

    private static FioJob Job(Match start, string block, Match[] announced, Origin origin)
    {
        string name = start.Groups["name"].Value;
        string group = start.Groups["group"].Value;
        string copies = start.Groups["jobs"].Value;

        // An entry for several jobs is that of a whole group.
        Match[] own =
        [
            .. announced
                .Where(line => line.Groups["group"].Value == group)
                .Where(line => copies != "1" || line.Groups["name"].Value == name),
        ];
        string[] asked = [.. own.Select(line => line.Groups["options"].Value.Trim()).Distinct()];
        Dictionary<string, string> options = new() { ["direct"] = "1", ["numjobs"] = copies };
        foreach (Match option in AnnouncedOption().Matches(asked.FirstOrDefault("")))
        {
            options[option.Groups[1].Value] = option.Groups[2].Value;
        }

        Match sync = SyncLatency().Match(block);
        if (sync.Success)
        {
            Match issued = Issued().Match(block);
            bool syncsEachWrite = issued.Success && Number(issued, "syncs") > 0.9 * Number(issued, "writes");
            options["fsync"] = syncsEachWrite ? "1" : "some";
        }

        return new FioJob(origin, name, group, options)
        {
            Read = Side(block, "read"),
            Write = Side(block, "write"),
            Trim = Side(block, "trim"),
            Mixed = Side(block, "mixed"),
            SyncLatency = Seconds(sync),
            Depth = Depth(block),
            Error = Number(start, "error"),
            Doubt = asked.Length switch
            {
                0 => "the line that says what it did (rw=...) is missing; import all that fio printed",
                1 => null,
                _ => "group_reporting merged jobs that differ; separate them with stonewall",
            },
        };
    }

    private static FioSide Side(string block, string direction)
    {
        if (SideStart().Matches(block).FirstOrDefault(line => line.Groups["side"].Value == direction) is not { } start)
        {
            return default;
        }

        Match next = start.NextMatch();
        string lines = block[start.Index..(next.Success ? next.Index : block.Length)];
        Match iops = Iops().Match(start.Value);
        Match bandwidth = Bandwidth().Match(start.Value);
        return new FioSide(
            Number(iops, "value") * Multiple(iops, 1000),
            Number(bandwidth, "value") * Multiple(bandwidth, Size.KiB),
            Seconds(Latency().Match(lines)),
            Number(Runtime().Match(start.Value), "value") / 1000
        );
    }

    private static int Depth(string block)
    {
        Match? usual = DepthShare().Matches(DepthLine().Match(block).Value).MaxBy(level => Number(level, "share"));
        return usual is null ? 0 : (int)Number(usual, "depth");
    }

    private static double Multiple(Match figure, double thousand) =>
        figure.Groups["prefix"].Value.ToUpperInvariant() switch
        {
            "K" => thousand,
            "M" => thousand * thousand,
            "G" => thousand * thousand * thousand,
            _ => 1,
        };

    private static double Seconds(Match time) =>
        Number(time, "value")
        / time.Groups["unit"].Value switch
        {
            "n" => 1e9,
            "u" => 1e6,
            _ => 1e3,
        };

    private static double Number(Match match, string group) =>
        match.Groups[group].Success ? double.Parse(match.Groups[group].Value, CultureInfo.InvariantCulture) : 0;

    [GeneratedRegex(@"^[ \t]*(?<name>\S.*?): \(g=(?<group>[0-9]+)\): (?<options>rw=.*)$", RegexOptions.Multiline)]
    private static partial Regex Announcement();

    [GeneratedRegex(@"\b(rw|bs|ioengine|iodepth)=((?:\(R\) )?[^,\s]+)")]
    private static partial Regex AnnouncedOption();

    [GeneratedRegex(
        @"^[ \t]*(?<name>\S.*?): \(groupid=(?<group>[0-9]+), jobs=(?<jobs>[0-9]+)\): err= *(?<error>[0-9]{1,9})"
            + "(.*pid=(?<pid>[0-9]+))?",
        RegexOptions.Multiline
    )]
    private static partial Regex ResultStart();

    [GeneratedRegex(@"^[ \t]*(?<side>read|write|trim|mixed) *: .*(IOPS|iops)=.*$", RegexOptions.Multiline)]
    private static partial Regex SideStart();

    [GeneratedRegex("iops=" + Figure + "(?<prefix>[km])? *(, |$)", RegexOptions.IgnoreCase)]
    private static partial Regex Iops();

    // fio 2 wrote KB for KiB.
    [GeneratedRegex("bw=" + Figure + " ?(?<prefix>[kmg])?i?B/s", RegexOptions.IgnoreCase)]
    private static partial Regex Bandwidth();

    [GeneratedRegex("(/|runt=)" + Figure + "msec")]
    private static partial Regex Runtime();

    [GeneratedRegex(@"\blat \((?<unit>[num])sec\): min=.*avg=" + Figure + ", ")]
    private static partial Regex Latency();

    [GeneratedRegex(@"\bsync \((?<unit>[num])sec\): min=.*avg=" + Figure + ", ")]
    private static partial Regex SyncLatency();

    [GeneratedRegex("issued rwts: total=[0-9]+,(?<writes>[0-9]{1,15}),[0-9]+,(?<syncs>[0-9]{1,15})")]
    private static partial Regex Issued();

    [GeneratedRegex("IO depths *:.*")]
    private static partial Regex DepthLine();

    [GeneratedRegex(@"(?<depth>[0-9]{1,2})=(?<share>[0-9]{1,3}(\.[0-9]+)?)%")]
    private static partial Regex DepthShare();
}
