using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Teaching;
using Spectre.Console.Cli;
using ValidationResult = Spectre.Console.ValidationResult;

namespace IndexSim.Cli.Commands;

internal sealed class FiveMinuteCommand(Terminal terminal) : Command<FiveMinuteCommand.Options>
{
    // What a figure that is not given is taken to be.
    private static readonly BreakEven Example = BreakEven.Eras[^1].Rule;

    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        var output = new ResultOutput(terminal, settings);
        output.Write(Answer(settings, cancellationToken));
        return ExitCode.Done;
    }

    private Document Answer(Options settings, CancellationToken cancellation)
    {
        if (settings.Eras)
        {
            return FiveMinuteView.Eras();
        }

        if (settings.File is null)
        {
            return ForPrices(settings);
        }

        Study study = Study.Load(settings.File, settings.Assignments, settings.Registry);
        return ForScenario(study, settings, cancellation);
    }

    private static double? Read(string flag, string? text, Unit unit, double least = 1e-9, double most = 1e15)
    {
        if (text is null)
        {
            return null;
        }

        InputException Refusal(string reason) =>
            new(new Origin(flag), $"Cannot use \"{Spelling.Shorten(text)}\". {reason}");

        double value;
        try
        {
            value = Quantity.Read(text.Trim().TrimStart('$', '€', '£'), unit);
        }
        catch (FormatException error)
        {
            throw Refusal(error.Message);
        }

        if (value < least || value > most)
        {
            throw Refusal(
                unit == Unit.Bytes
                    ? $"It has to be from {Size.Text(least)} to {Size.Text(most)}."
                    : "It has to be above zero."
            );
        }

        return value;
    }

    private static long? PageSize(Options settings) =>
        (long?)Read("--page-size", settings.PageSize, Unit.Bytes, 64, 16 * Size.MiB);

    // Flags come first, then the device or scenario, then the example.
    private BreakEven Rule(Options settings, long pageSize, CaseSpec? spec, Scenario? scenario)
    {
        double? iops = Read("--iops", settings.Iops, Unit.Count)
            ?? (spec is null ? null : BreakEven.IopsOf(spec, pageSize));
        double? device = Read("--device-price", settings.DevicePrice, Unit.Number)
            ?? spec?.DeviceCost((scenario?.Requirements ?? new()).Period)
            ?? GuessPrice(spec);
        double? ram = Read("--ram-price", settings.RamPrice, Unit.Number)
            ?? (scenario?.Prices.MemoryPerGiB > 0 ? scenario.Prices.MemoryPerGiB : null);
        (string Flag, double? Value)[] figures = [("--iops", iops), ("--device-price", device), ("--ram-price", ram)];
        string missing = string.Join(", ", figures.Where(one => one.Value is null).Select(one => one.Flag));
        if (missing.Length > 0)
        {
            terminal.Warn($"Callaghan's example of 2018 stands in for {missing}.");
        }

        return new BreakEven(pageSize, iops ?? Example.Iops, device ?? Example.DevicePrice, ram ?? Example.RamPrice);
    }

    private double? GuessPrice(CaseSpec? spec)
    {
        if (spec is null || PriceGuess.For(spec) is not { } guess)
        {
            return null;
        }

        terminal.Warn(
            $"The device has no price, so {Figure.Number(guess.PerTerabyte)} a terabyte is assumed. The interval is in "
                + "proportion to the price, so give the real one with --device-price."
        );
        return guess.Price;
    }

    private Document ForPrices(Options settings)
    {
        CaseSpec? spec = null;
        if (settings.Device is { } device)
        {
            Study study = DeviceBench.StudyOf(device, "--device", settings.Assignments, settings.Registry);
            spec = DeviceBench.SpecOf(study);
        }

        BreakEven rule = Rule(settings, PageSize(settings) ?? Example.PageSize, spec, null);
        CaseSpec? measured = settings.Iops is null ? spec : null;
        return FiveMinuteView.Of(rule, rule.AtPageSizes(measured), measured is null ? null : settings.Device);
    }

    private Document ForScenario(Study study, Options settings, CancellationToken cancellation)
    {
        Case one = study.Cases[0];
        if (study.Cases.Count > 1)
        {
            terminal.Warn($"Only the first case is priced: {one.Engine} on {one.Device}.");
        }

        var sweep = new CacheSweep(study, one, new RunOptions { Jobs = settings.Jobs, Cancellation = cancellation });
        BreakEven rule = Rule(settings, sweep.PageSize, one.Spec, study.Points[0]);
        return FiveMinuteView.Of(
            rule,
            $"{one.Engine} on {one.Device}, at {Figure.Number(sweep.Rate)} operations a second",
            sweep.Price(rule)
        );
    }

    internal sealed class Options : ReportingOptions
    {
        [CommandArgument(0, "[FILE]")]
        [Description("A scenario with a rate. Its cache size is swept and priced, to test the rule.")]
        public string? File { get; init; }

        [CommandOption("--ram-price <PRICE>")]
        [Description("The price of a GiB of RAM.")]
        public string? RamPrice { get; init; }

        [CommandOption("--device-price <PRICE>")]
        [Description("The price of the device.")]
        public string? DevicePrice { get; init; }

        [CommandOption("--iops <N>")]
        [Description("The device's random page reads a second.")]
        public string? Iops { get; init; }

        [CommandOption("--page-size <SIZE>")]
        [Description("Bytes in a page. By default 4KiB.")]
        public string? PageSize { get; init; }

        [CommandOption("--device <NAME>")]
        [Description(
            "A device or device file, whose model gives the IOPS at each page size, and its price if it has one."
        )]
        public string? Device { get; init; }

        [CommandOption("--eras")]
        [Description("Show the published examples from 1987 on.")]
        public bool Eras { get; init; }

        public override ValidationResult Validate()
        {
            if (Eras && (File ?? RamPrice ?? DevicePrice ?? Iops ?? PageSize ?? Device) is not null)
            {
                return ValidationResult.Error("--eras has its own figures, so give no others.");
            }

            if (File is not null && (PageSize ?? Device) is not null)
            {
                return ValidationResult.Error("A scenario has its own page size and device. Change them with --set.");
            }

            return base.Validate();
        }
    }
}
