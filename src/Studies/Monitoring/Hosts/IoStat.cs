using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Importing;
using IndexSim.Studies.Reading;
using Figures = System.Collections.Generic.Dictionary<string, double>;

namespace IndexSim.Studies.Monitoring.Hosts;

/// <summary>What <c>iostat -x</c> saw of a machine and of its busiest device. A figure that it lacks is null.</summary>
/// <param name="Cores">The machine's processors.</param>
/// <param name="BusyShare">The share of their time that programs and the kernel took.</param>
/// <param name="BytesWritten">What the device was sent in a second.</param>
/// <param name="Requests">Its reads and writes in a second.</param>
/// <param name="ReadLatency">The seconds that a read took.</param>
internal sealed partial record IoStat(
    int? Cores,
    double? BusyShare,
    double? BytesWritten,
    double? Requests,
    double? ReadLatency
)
{
    private const string Processor = "avg-cpu";

    /// <summary>Whether there was only the first report, which is the mean since the machine started.</summary>
    public bool IsSinceBoot { get; private init; }

    public static bool IsIn(SourceFile file) => Sign().IsMatch(file.Text);

    /// <exception cref="InputException">The file has no device's figures.</exception>
    public static IoStat Read(SourceFile file)
    {
        List<(string Name, Figures Figures)> rows = file.Text.TrimStart().StartsWith('{')
            ? FromJson(file)
            : FromText(file);

        // A report's columns may be spread over several tables, so each column has its own first value to drop.
        Figures MeansOf(IEnumerable<Figures> reports) =>
            reports
                .SelectMany(figures => figures)
                .GroupBy(figure => figure.Key, figure => figure.Value)
                .ToDictionary(column => column.Key, column => column.Skip(column.Count() > 1 ? 1 : 0).Average());
        ILookup<string, Figures> byName = rows.ToLookup(row => row.Name, row => row.Figures);
        IGrouping<string, Figures> busiest = byName
            .Where(one => one.Key != Processor)
            .MaxBy(one => (Written(MeansOf(one)) ?? 0, RequestsIn(MeansOf(one))))
            ?? throw new InputException(new Origin(file.Path), "This output of iostat has no row for any device.");

        Figures device = MeansOf(busiest);
        Figures cpu = MeansOf(byName[Processor]);
        Match cores = CoreCount().Match(file.Text);
        return new IoStat(
            cores.Success ? int.Parse(cores.Groups["count"].Value, CultureInfo.InvariantCulture) : null,
            (Of(cpu, "user") + Of(cpu, "nice") + Of(cpu, "system")) / 100,
            Written(device),
            RequestsIn(device),
            Of(device, "r_await") / 1e3
        )
        {
            IsSinceBoot = busiest
                .SelectMany(figures => figures.Keys)
                .CountBy(key => key)
                .All(count => count.Value == 1),
        };
    }

    private static double? Of(Figures figures, string column) =>
        figures.TryGetValue(column, out double value) ? value : null;

    private static double? Written(Figures device) =>
        (Of(device, "wkB/s") * Size.KiB) ?? (Of(device, "wMB/s") * Size.MiB) ?? (Of(device, "wsec/s") * 512);

    private static double? RequestsIn(Figures device) => (Of(device, "r/s") + Of(device, "w/s")) ?? Of(device, "tps");

    private static List<(string, Figures)> FromJson(SourceFile file)
    {
        static Figures Numbers(Node node) =>
            node
                .Members.Where(one => Number(one.Value.Text) is not null)
                .DistinctBy(one => one.Key)
                .ToDictionary(one => one.Key, one => Number(one.Value.Text)!.Value);

        Node root = NodeParser.Parse(file.Text, new Origin(file.Path));
        List<(string, Figures)> rows = [];
        foreach (
            Node report in (root["sysstat"]?["hosts"]?.Items ?? []).SelectMany(host => host["statistics"]?.Items ?? [])
        )
        {
            rows.Add((Processor, Numbers(report[Processor] ?? report)));
            rows.AddRange(
                (report["disk"]?.Items ?? []).Select(disk => (disk["disk_device"]?.Text ?? "", Numbers(disk)))
            );
        }

        return rows;
    }

    // The device's name comes first or, with --pretty, last. A long one may have a line to itself.
    private static List<(string, Figures)> FromText(SourceFile file)
    {
        List<(string, Figures)> rows = [];
        string[] columns = [];
        string name = "";
        foreach ((string text, _) in file.RawLines())
        {
            string[] words = text.Split([' ', '\t'], StringSplitOptions.RemoveEmptyEntries);
            string[] labels = [.. words.Select(word => word.Trim(':', '%'))];
            double[] numbers = [.. words.Select(Number).OfType<double>()];
            if (labels.Contains("Device") || labels is [Processor, ..])
            {
                columns = [.. words.Where(word => word.Trim(':') is not ("Device" or Processor))];
                name = labels[0] == Processor ? Processor : "";
                columns = name == Processor ? [.. labels[1..]] : columns;
                continue;
            }

            name = Array.Find(words, word => Number(word) is null) ?? name;
            if (columns.Length > 0 && numbers.Length == columns.Length)
            {
                rows.Add((name, columns.Zip(numbers).DistinctBy(one => one.First).ToDictionary()));
            }
        }

        return rows;
    }

    // Some languages have a decimal comma. With -h, a figure in kB has its own unit.
    private static double? Number(string word)
    {
        Match match = Figure().Match(word);
        if (!match.Success)
        {
            return null;
        }

        double number = double.Parse(match.Groups["number"].Value.Replace(',', '.'), CultureInfo.InvariantCulture);
        return number
            * Math.Pow(Size.KiB, Math.Max(0, "kMGT".IndexOf(match.Groups["unit"].Value, StringComparison.Ordinal)));
    }

    [GeneratedRegex(@"^(?<number>\d{1,15}([.,]\d+)?)(%|(?<unit>[kMGT]))?$")]
    private static partial Regex Figure();

    [GeneratedRegex(@"^Device:? .*(await|%util)|(await|%util).* Device *$|""disk_device""", RegexOptions.Multiline)]
    private static partial Regex Sign();

    [GeneratedRegex(@"\((?<count>[1-9]\d{0,3}) CPU\)|""number-of-cpus"": *(?<count>[1-9]\d{0,3})")]
    private static partial Regex CoreCount();
}
