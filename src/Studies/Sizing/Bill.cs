using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies.Sizing;

/// <summary>Prices a candidate over the period. In an upgrade, only what has to be added is paid for.</summary>
internal static class Bill
{
    public static Cost Of(Case candidate, Scenario point)
    {
        CaseSpec spec = candidate.Spec;
        Prices prices = point.Prices;
        Owned? owned = point.Owned;
        double? Devices(Duration period) =>
            owned?.HasDrivesOf(candidate) == true ? AddedDevices(spec, owned, period) : spec.DeviceCost(period);

        double cores = Math.Max(0, spec.Host.Cores - (owned?.Host.Cores ?? 0));
        double memory = Math.Max(0, Memory(spec) - (owned?.Host.Memory ?? 0));
        double? rent = Devices(Duration.Year / 12) - Devices(Duration.Zero);
        return new Cost(
            owned is null ? prices.Server : 0,
            prices.Core * cores,
            prices.MemoryPerGiB * memory / Size.GiB,
            Devices(point.Requirements.Period)
        )
        {
            Currency = prices.Currency,
            EngineChange = owned is not null && candidate.EngineType != owned.Engine.Type ? prices.EngineChange : 0,
            MonthlyRent = rent > 0 ? rent : null,
        };
    }

    private static long Memory(CaseSpec spec)
    {
        bool hasCache = spec.Engine.CacheShareOfMemory() > 0;
        return spec.Host.Memory ?? (hasCache ? spec.Host.CacheFor(spec.Engine, spec.Data) : 0);
    }

    // Rent goes on for what is kept. It is the part of a device's cost that grows with time.
    private static double? AddedDevices(CaseSpec spec, Owned owned, Duration period)
    {
        double Rent(DeviceSettings? device, long capacity) =>
            (device?.ArrayCost(capacity, period) - device?.ArrayCost(capacity, Duration.Zero)) ?? 0;
        double rent =
            Rent(spec.Device, spec.Capacity)
            + Rent(spec.Device.LogDevice, spec.LogCapacity)
            + Rent(spec.Device.ColdDevice, spec.ColdCapacity);
        int added = spec.Device.Array.Count - owned.Device.Settings.Array.Count;
        return rent + (added > 0 ? added * spec.Device.Cost(spec.MemberCapacity, Duration.Zero) : 0);
    }
}
