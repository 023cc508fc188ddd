using System.Globalization;
using System.Text.Json;
using IndexSim.Core;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Makes one drive from the fio jobs that match a datasheet's tests. It has only the figures that were measured.
/// </summary>
internal static class FioImport
{
    /// <summary>Null if no job gives a figure.</summary>
    public static Node? Device(IReadOnlyList<SourceFile> files, ImportReport report)
    {
        List<Measurement> all = Measurements(files, report);

        void LeaveOut(Func<Measurement, bool> isUnfit, string why)
        {
            Measurement[] unfit = [.. all.Where(isUnfit)];
            report.Ignored.AddRange(unfit.Select(one => $"{one.Title}: its {one.Key} of {one.Text} {why}."));
            all = [.. all.Except(unfit)];
        }

        double? Best(string key) =>
            all.Where(one => one.Key == key).MaxBy(one => one.IsTime ? -one.Value : one.Value)?.Value;
        FioDrive drive = FioDrive.Of(Best("readLatency"), Best("randomReadIops"));
        LeaveOut(one => !drive.Takes(one.Key), $"has no place in the model {drive.Type}");
        LeaveOut(one => !drive.Allows(one.Key, one.Value), $"is outside what the model {drive.Type} can do");
        LeaveOut(one => one.Value != Best(one.Key), "is bettered by another job");

        // A drive with figures that contradict each other is refused, so the one that undersells it goes. The margins
        // allow for rounding.
        LeaveOut(
            one => one.Key == "randomReadIops" && one.Value < 0.91 / Best("readLatency"),
            "is less than one read at a time gives"
        );
        LeaveOut(
            one => one.Key == "sequentialRead" && one.Value * 1.09 < Best("randomReadIops") * 4 * Size.KiB,
            "is less than random reads moved"
        );
        LeaveOut(
            one => one.Key == "sequentialWrite" && one.Value * 1.09 < Best("randomWriteIops") * 4 * Size.KiB,
            "is less than random writes moved"
        );
        return all.Count == 0 ? null : Describe([.. all.DistinctBy(one => one.Key)], drive, files, report);
    }

    private static List<FioJob[]> Runs(SourceFile file, ImportReport report)
    {
        bool isJson = FioJson.Is(file);
        List<FioJob[]> runs = isJson ? FioJson.Runs(file) : FioText.Runs(file);
        InputProblem[] failures = [.. runs.SelectMany(run => run).Select(job => job.Failure()).OfType<InputProblem>()];
        if (failures.Length > 0)
        {
            throw new InputException(failures);
        }

        if (!isJson)
        {
            report.Notes.Add(
                $"{file.Path}: fio's text output shows few of a job's options. It is assumed that the jobs had "
                    + "direct=1 and no rate limit, and that exactly those of one group ran together. If they went "
                    + "through the OS cache, every figure is too good. With --output-format=json this is checked."
            );
        }

        return runs;
    }

    private static List<Measurement> Measurements(IReadOnlyList<SourceFile> files, ImportReport report)
    {
        List<Measurement> all = [];
        foreach (FioJob[] jobs in files.SelectMany(file => Runs(file, report)).SelectMany(FioSchedule.Together))
        {
            var test = new FioTest(jobs);
            (string? key, double value, string reason) = test.Figure();
            if (key is null)
            {
                report.Ignored.Add($"{test.Title}: {reason}.");
            }
            else
            {
                all.Add(new Measurement(key, value, test.Title));
            }
        }

        return all;
    }

    private static Node Describe(
        Measurement[] figures,
        FioDrive drive,
        IReadOnlyList<SourceFile> files,
        ImportReport report
    )
    {
        string[] wanted =
        [
            "capacity",
            "enduranceTbw",
            "readLatency",
            "writeLatency",
            "randomReadIops",
            "randomWriteIops",
            "sequentialRead",
            "sequentialWrite",
            "flushLatency",
        ];
        report.Used.AddRange(figures.Select(one => $"{one.Title}: {one.Key} {one.Text}"));
        report.Needed.Add(
            $"devices: {string.Join(", ", wanted.Where(drive.Takes).Except(figures.Select(one => one.Key)))}."
        );
        string together = files.Count > 1 ? " All its files are taken to be of one drive." : "";
        report.Notes.Add(
            $"fio does not say what the drive is. The type is {drive.Type}, since {drive.Reason}.{together}"
        );
        if (drive.IsFlash && figures.Any(one => one.Key == "randomWriteIops"))
        {
            report.Notes.Add(
                "randomWriteIops is taken as the steady state. "
                    + "Unless the drive was filled and overwritten first, it is too high."
            );
        }

        var origin = new Origin(files[0].Path);
        Node device = Node.EmptyObject(origin).With("type", Node.String(drive.Type, origin));
        if (drive.Rpm is { } rpm)
        {
            device = device.With("rpm", new Node(JsonValueKind.Number, origin, $"{rpm}"));
        }

        foreach (Measurement figure in figures)
        {
            JsonValueKind kind = figure.IsIops ? JsonValueKind.Number : JsonValueKind.String;
            device = device.With(figure.Key, new Node(kind, origin, figure.Text));
        }

        return device;
    }

    private sealed record Measurement(string Key, double Value, string Title)
    {
        public bool IsTime => Key.EndsWith("Latency", StringComparison.Ordinal);

        public bool IsIops => Key.EndsWith("Iops", StringComparison.Ordinal);

        public string Text =>
            this switch
            {
                { IsTime: true } => string.Create(CultureInfo.InvariantCulture, $"{Value * 1e6:0.##}us"),
                { IsIops: true } => Value.ToString("0.#", CultureInfo.InvariantCulture),
                _ => string.Create(CultureInfo.InvariantCulture, $"{Value / Size.MB:0.##}MB/s"),
            };
    }
}
